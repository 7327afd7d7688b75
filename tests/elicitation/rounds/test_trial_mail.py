from django.urls import reverse


def press(client, study):
    url = reverse("try_mail", args=[study.pk])
    assert url in client.get(reverse("change_study", args=[study.pk])).text
    return client.post(url, follow=True).text


def test_a_test_mail_goes_to_whoever_asks(study, researcher, team_client, inbox):
    assert "Check that it arrives" in press(team_client, study)
    assert [message.recipients for message in inbox] == [[researcher.email]]


def test_a_refused_test_mail_says_why(study, team_client, inbox):
    inbox.refusal = "554 No"
    assert "It said: 554 No" in press(team_client, study)


def test_the_server_is_greeted_with_the_sites_host(study, team_client, inbox):
    press(team_client, study)
    assert inbox[0].greeting == "delphinet.example.org"


def test_a_refused_greeting_is_not_blamed_on_the_recipient(study, team_client, inbox):
    inbox.recipient_refusal = "504 5.5.2 Helo command rejected"
    page = press(team_client, study)
    assert "504 5.5.2 Helo command rejected" in page and "this address" not in page


def test_a_link_that_the_server_quotes_is_left_out(study, team_client, inbox):
    inbox.refusal = "554 Spam: https://example.org/enter/abcDEF/ (abcDEF123_abcDEF123-xyz)"
    page = press(team_client, study)
    assert "554 Spam" in page and "abcDEF" not in page


def test_a_site_that_cannot_send_mail_says_what_to_set(study, team_client):
    assert "set DELPHINET_URL" in press(team_client, study)
