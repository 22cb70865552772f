from wotcampaign.cli import main

main()
