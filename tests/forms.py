"""A page's form, sent as a browser would send it."""

import lxml.html


class OpenForm:
    """The form on a page that holds a control called `having`."""

    def __init__(self, client, url, having, page=None):
        self.client, self.url, self.having = client, url, having
        self.page = page or client.get(url)
        forms = lxml.html.fromstring(self.page.text).xpath(f"//form[.//*[@name='{having}']]")
        self.action = forms[0].get("action") or url
        for blank in forms[0].xpath(".//input[not(@value or @type='checkbox' or @type='file')]"):
            blank.set("value", "")
        self.values = {}
        for name, value in forms[0].form_values():
            self.values.setdefault(name, []).append("\r\n".join(value.splitlines()))

    def send(self, **changes):
        """None unticks a box."""
        data = {name: value for name, value in (self.values | changes).items() if value is not None}
        return self.client.post(self.action, data, headers={"Accept": "text/html"})

    def shown_again(self, page):
        return OpenForm(self.client, self.url, self.having, page)
