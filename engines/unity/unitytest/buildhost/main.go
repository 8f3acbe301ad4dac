// Buildhost builds the Unity package's console host, and prints the command that runs it.
// Run it from the top of the checkout.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/brewrun/brewrun/engines/unity/unitytest"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: buildhost DOTNET_ROOT OUTPUT_FOLDER")
		os.Exit(2)
	}
	source, _ := filepath.Abs("unity-package")
	output, _ := filepath.Abs(os.Args[2])
	builder := unitytest.Builder{Package: source, Compiler: unitytest.Compiler{Root: os.Args[1], Cache: output}}
	command, err := builder.Host()
	builder.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(strings.Join(command, " "))
}
