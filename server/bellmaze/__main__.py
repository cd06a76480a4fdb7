from bellmaze.cli import main

main()
