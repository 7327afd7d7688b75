from elicitation.templatetags.delphinet import prose


def test_headings_are_marked_and_everything_else_stays_text():
    typed = "# Who <i>sees</i>\r\nOne\r\n<b>two</b>\r\n\r\nThree # four"
    assert prose(typed) == (
        "<h2>Who &lt;i&gt;sees&lt;/i&gt;</h2><p>One<br>&lt;b&gt;two&lt;/b&gt;</p>"
        "<p>Three # four</p>"
    )
