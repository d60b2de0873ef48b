"""Names the browser's tab from the first moment. Streamlit has no option for that."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# As long as Streamlit's, so that the page's stated length still holds.
_THEIRS, _OURS = b"<title>Streamlit</title>", b"<title>replhalf</title> "


def with_our_title(app: ASGIApp) -> ASGIApp:
    """A middleware. It changes only what a browser asks for as a page."""

    async def retitled(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_ours(message: Message) -> None:
            if "body" in message:
                message["body"] = message["body"].replace(_THEIRS, _OURS)
            await send(message)

        # A path with a dot is a file, such as a download or the pocket lab.
        is_page = b"text/html" in dict(scope.get("headers", ())).get(b"accept", b"")
        if not is_page or "." in scope["path"].rpartition("/")[2]:
            await app(scope, receive, send)
        else:
            plain = [each for each in scope["headers"] if each[0] != b"accept-encoding"]
            await app({**scope, "headers": plain}, receive, send_ours)

    return retitled
