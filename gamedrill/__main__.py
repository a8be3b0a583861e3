from gamedrill.cli import main

main(prog_name="gamedrill")
