"""Asking a test client of the server as the page would."""

import time

from benchmarks.harness import dash_call


def ask(client, link, browser="a-browser", **more):
    body = dash_call({"browser": browser, "link": link, **more})
    return client.post("/_dash-update-component", json=body).json["response"]["reply"]["data"]


def settle(client, link, **more):
    """The first reply that is not "running"."""
    deadline = time.monotonic() + 200
    while (reply := ask(client, link, **more))["status"]["state"] == "running":
        assert time.monotonic() < deadline, reply["status"]
        time.sleep(reply["next"] / 1000)
    return reply
