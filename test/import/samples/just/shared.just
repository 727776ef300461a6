shared:
    tool shared {{version}}
