// A module from a real compiler. Each argument is one step, whose result it prints.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unsafe"
)

//go:wasmimport perch http_get
func httpGet(url unsafe.Pointer, length int32) int32

//go:wasmimport perch http_body_len
func httpBodyLen(handle int32) int32

//go:wasmimport perch http_read_body
func httpReadBody(handle int32, destination unsafe.Pointer, capacity int32) int32

func step(words []string) (any, error) {
	switch path := words[1]; words[0] {
	case "echo":
		return path, nil
	case "env":
		return os.Environ(), nil
	case "input":
		text, err := io.ReadAll(os.Stdin)
		return len(text), err
	case "sleep":
		start := time.Now()
		time.Sleep(50 * time.Millisecond)
		return time.Since(start) >= 50*time.Millisecond, nil
	case "read":
		text, err := os.ReadFile(path)
		return string(text), err
	case "write":
		return "ok", os.WriteFile(path, []byte(words[2]), 0o644)
	case "append":
		file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return file.WriteString(words[2])
	case "count":
		entries, err := os.ReadDir(path)
		return len(entries), err
	case "stat":
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		return fmt.Sprint(info.Size(), info.ModTime().Unix()), nil
	case "date":
		return "ok", os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0))
	case "mkdir":
		return "ok", os.MkdirAll(path, 0o755)
	case "rename":
		return "ok", os.Rename(path, words[2])
	case "remove":
		return "ok", os.RemoveAll(path)
	case "symlink":
		return "ok", os.Symlink(words[2], path)
	case "get":
		handle := httpGet(unsafe.Pointer(unsafe.StringData(path)), int32(len(path)))
		body := make([]byte, httpBodyLen(handle))
		httpReadBody(handle, unsafe.Pointer(&body[0]), int32(len(body)))
		return string(body), nil
	}
	panic(words[0])
}

func main() {
	for _, argument := range os.Args[1:] {
		if result, err := step(strings.Fields(argument + " -")); err != nil {
			fmt.Println(err.Error()[strings.LastIndex(err.Error(), ": ")+2:])
		} else {
			fmt.Println(result)
		}
	}
}
