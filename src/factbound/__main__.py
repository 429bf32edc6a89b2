"""`python -m factbound`"""

from factbound.cli import main

main()
