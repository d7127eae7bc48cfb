"""`python -m lexanchor`."""

from lexanchor.cli.app import main

main()
