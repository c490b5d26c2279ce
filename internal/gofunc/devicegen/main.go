// Command devicegen writes the part of the device library that is made from the Go in internal/scalar, into a folder.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/gofunc"
)

// packages come after those that they import. Each includes what has its ops, and the functions that are made by hand.
var packages = []struct {
	name     string
	includes []string
}{
	{"calendar", []string{"build.cuh"}},
	{"power", []string{"machine.cuh", "record.cuh"}},
	{"text", []string{"text.cuh"}},
	{"coding", []string{"build.cuh", "machine.cuh"}},
	{"grapheme", []string{"build.cuh", "machine.cuh"}},
	{"similar", []string{"similar_cells.cuh", "text.cuh"}},
	{"nested", []string{"build.cuh"}},
	{"notation", []string{"build.cuh", "calendar.gen.cuh", "nearest.cuh"}},
	{"zone", []string{"calendar.gen.cuh", "machine.cuh"}},
	{"json", []string{"json_parts.cuh"}},
	{"cell", []string{"json.gen.cuh", "notation.gen.cuh"}},
}

// headers returns each file by its name.
func headers() (map[string]string, error) {
	var paths []string
	for _, p := range packages {
		paths = append(paths, "github.com/gqc-dev/gqc/internal/scalar/"+p.name)
	}
	functions, err := gofunc.TranslateLibrary(".", paths, "*text.Watch")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for i, p := range packages {
		text := fmt.Sprintf("// Code generated from internal/scalar/%s by make golden. DO NOT EDIT.\n#pragma once\n", p.name)
		for _, include := range p.includes {
			text += fmt.Sprintf("#include %q\n", include)
		}
		files[p.name+".gen.cuh"] = text + ptx.EmitFunctions(functions[i])
	}
	return files, nil
}

func main() {
	files, err := headers()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
