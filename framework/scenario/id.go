package scenario

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/google/uuid"
)

// ID names the run by all that decides its result: the settings with the seed, the contents of
// the files they name, and the running program. Where the files lie makes no difference.
func (w *World) ID() (uuid.UUID, error) {
	program, err := os.Executable()
	if err != nil {
		return uuid.Nil, err
	}
	var facts []byte
	files := []string{program}
	for _, setting := range w.Settings.All() {
		facts = fmt.Appendf(facts, "%s=%q\n", setting.Key, setting.TextWithoutPaths())
		files = append(files, setting.Files()...)
	}
	for _, path := range files {
		sum, err := Digest(path)
		if err != nil {
			return uuid.Nil, err
		}
		facts = append(facts, sum...)
	}
	return uuid.NewSHA1(uuid.NewSHA1(uuid.NameSpaceURL, []byte("github.com/virga-sim/virga")), facts), nil
}

// Digest returns the SHA-256 of a file's contents, in hexadecimal.
func Digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
}
