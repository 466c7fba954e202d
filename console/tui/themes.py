"""The colours, in the dark and in the light."""

from textual.theme import Theme

DARK = Theme(
    name="dark", dark=True, background="#17161c", surface="#201f27", panel="#302e3a", foreground="#ddd7ca",
    primary="#e3b869", success="#93c97c", warning="#eba15c", error="#ef8080",
    variables={"skill": "#c3a2f2", "keyword": "#67c8ea", "action": "#8fd6b4", "muted": "#928d9c"},
)  # fmt: skip
LIGHT = Theme(
    name="light", dark=False, background="#faf6ec", surface="#efe9da", panel="#ddd5c1", foreground="#2b2722",
    primary="#8a5200", success="#356e1c", warning="#a8480a", error="#b3261e",
    variables={"skill": "#6d3bb5", "keyword": "#0060a8", "action": "#0b6b54", "muted": "#6e675b"},
)  # fmt: skip
