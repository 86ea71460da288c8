"""What a phone's camera app serves, on loopback: one grey picture, again and again, behind a password."""

import base64
import socket
import socketserver
import struct
import threading
import time
from contextlib import contextmanager, suppress

import cv2
import numpy as np

LOGIN = "ada:s3cret"
SIZE, SHADE = (320, 240), 120
# RTP sends a JPEG without its tables, and the receiver makes them again from this quality.
QUALITY = 80
JPEG = cv2.imencode(".jpg", np.full((*SIZE[::-1], 3), SHADE, np.uint8), (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[
    1
].tobytes()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while lines := list(iter(lambda: self.rfile.readline().decode().strip(), "")):
                headers = {key.lower(): value for key, _, value in (line.partition(": ") for line in lines[1:])}
                allowed = headers.get("authorization") == f"Basic {base64.b64encode(LOGIN.encode()).decode()}"
                if self.answer(lines[0].split()[0], headers, allowed):
                    return

    def send(self, *lines, body=b""):
        self.wfile.write("".join(f"{line}\r\n" for line in (*lines, "")).encode() + body)

    def frames(self):
        number = 0
        while self.server.sending.is_set():
            yield (number := number + 1)
            time.sleep(1 / self.server.fps)


class Mjpeg(_Handler):
    scheme = "http"

    def answer(self, method, headers, allowed):
        if not allowed:
            self.send("HTTP/1.0 401 Unauthorized", 'WWW-Authenticate: Basic realm="phone"', "Connection: close")
            return True
        self.send("HTTP/1.0 200 OK", "Content-Type: multipart/x-mixed-replace; boundary=frame")
        for _ in self.frames():
            self.send("--frame", "Content-Type: image/jpeg", f"Content-Length: {len(JPEG)}", body=JPEG + b"\r\n")
        return True


class Rtsp(_Handler):
    """JPEG over RTP (RFC 2435), interleaved on the RTSP connection (RFC 2326)."""

    scheme = "rtsp"
    SDP = b"v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=phone\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"

    def answer(self, method, headers, allowed):
        sequence = f"CSeq: {headers['cseq']}"
        ok = "RTSP/1.0 200 OK", sequence, "Session: 1"
        if not allowed:
            self.send("RTSP/1.0 401 Unauthorized", sequence, 'WWW-Authenticate: Basic realm="phone"')
        elif method == "DESCRIBE":
            self.send(*ok, "Content-Type: application/sdp", f"Content-Length: {len(self.SDP)}", body=self.SDP)
        elif method == "SETUP" and "TCP" not in headers["transport"]:
            self.send("RTSP/1.0 461 Unsupported Transport", sequence)
        else:
            self.send(*ok, "Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        if not (allowed and method == "PLAY"):
            return False
        scan = JPEG[JPEG.index(b"\xff\xda") + 14 : -2]
        for number in self.frames():
            rtp = struct.pack(">BBHII", 0x80, 0x80 | 26, number, number * 90_000 // self.server.fps, 1)
            packet = rtp + struct.pack(">IBBBB", 0, 1, QUALITY, SIZE[0] // 8, SIZE[1] // 8) + scan
            self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
        return True


@contextmanager
def phone(handler, fps=30):
    """Gives the server, with its `address`. Clearing its `sending` event ends the streams."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.daemon_threads, server.fps, server.sending = True, fps, threading.Event()
        server.address = f"{handler.scheme}://{LOGIN}@127.0.0.1:{server.server_address[1]}/video"
        server.sending.set()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.sending.clear()
            server.shutdown()
