from resolve.cli.main import main

main()
