package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"

	"turnfold/store/library"
)

// token returns the owner's token, which is made the first time.
func (a *app) token() (string, error) {
	if token := strings.TrimSpace(a.getenv("TURNFOLD_TOKEN")); token != "" {
		return token, nil
	}
	path := a.inData(library.TokenFile)
	if token, err := firstLine(path); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	// Processes that start together each append a token, and all use the first.
	token := strings.ToLower(rand.Text())
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(token + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		a.tell("turnfold: the owner's token works only until turnfold stops, as it cannot be saved: %v", err)
		return token, nil
	}
	return firstLine(path)
}

func firstLine(path string) (string, error) {
	content, err := os.ReadFile(path)
	line, _, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
	return strings.TrimSpace(line), err
}
