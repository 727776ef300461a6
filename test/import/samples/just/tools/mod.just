version := "9"

lint:
    tool lint {{version}}
