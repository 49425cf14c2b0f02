from testdriver_tui.cli import main

main()
