"""`python app.py` starts the dashboard. `app:server` is the WSGI object, for gunicorn."""

from components.cli import main
from components.hosting.server import create_server
from components.hosting.settings import Settings

if __name__ == "__main__":
    raise SystemExit(main())
server = create_server(Settings.from_environment())
