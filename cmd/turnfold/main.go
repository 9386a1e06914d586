// Turnfold shows coding-agent chats in a browser and shares them by read-only link.
package main

import (
	"os"

	"turnfold/cmd/cli"
)

// version is set by the release script.
var version string

func main() {
	keepHeadroom()
	os.Exit(cli.Main(version))
}
