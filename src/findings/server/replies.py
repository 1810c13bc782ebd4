"""What the server sends."""

import mimetypes
from dataclasses import dataclass, field


@dataclass
class Reply:
    status: int
    body: bytes = b""
    name: str = "reply.txt"
    """Of a file of its kind."""
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def all_headers(self) -> dict[str, str]:
        return {
            "Content-Type": mimetypes.guess_type(self.name)[0] or "application/octet-stream",
            "Content-Length": str(len(self.body)),
            "Cache-Control": "max-age=600" if self.name.endswith(".woff2") and self.status == 200 else "no-store",
            "X-Content-Type-Options": "nosniff",
        } | self.headers
