from tcpverify.cli import main

main()
