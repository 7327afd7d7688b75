"""Simulated data, as each release stored it. Never remake a folder whose version has been released.

`whole.backup` has a row in every table, and `whole.zip` is its first study's export. `whole.json`
has a panellist's link, and the figures that the release gave for each study.
"""
