"""`python -m firebayes`"""

from firebayes.cli import main

main()
