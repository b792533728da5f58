"""A page's websockets, which a test can silence or cut as a phone's network does."""

import json


class PageNetwork:
    def __init__(self):
        self.is_offline = False
        self.sent = []
        """The page's requests that reached the server."""

        self._open = []

    async def attach(self, page):
        await page.route_web_socket("**/ws", self._connect)

    def silence(self):
        """Leave the open sockets open but drop all their frames. Return those sockets."""
        silenced, self._open = self._open, []
        return silenced

    async def cut(self, sockets=None):
        """Close the sockets, and refuse new ones until `is_offline` is cleared."""
        self.is_offline = True
        for socket in sockets or self.silence():
            await socket.close(code=1001)

    def moves(self):
        return [request["move"] for request in self.sent if request["type"] == "move"]

    async def _connect(self, socket):
        if self.is_offline:
            await socket.close(code=1001)
            return
        self._open.append(socket)
        server = socket.connect_to_server()

        def to_server(frame):
            if socket in self._open:
                self.sent.append(json.loads(frame))
                server.send(frame)

        socket.on_message(to_server)
        server.on_message(lambda frame: socket in self._open and socket.send(frame))
