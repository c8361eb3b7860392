"""``python -m fcakit`` is the ``fcakit`` command."""

from fcakit.cli.main import main

main()
