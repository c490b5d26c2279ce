package coding

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"testing"
)

func TestEverySizeAgreesWithTheStandardLibrary(t *testing.T) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	values := make([]byte, 128)
	for i := range len(alphabet) {
		values[alphabet[i]] = byte(i)
	}
	var message []byte
	for size := range 200 {
		s := string(message)
		check := func(name string, got, want []byte) {
			if !bytes.Equal(got, want) {
				t.Errorf("%s of %d bytes is %x, want %x", name, size, got, want)
			}
		}
		ofMD5, ofSHA1, ofSHA256 := md5.Sum(message), sha1.Sum(message), sha256.Sum256(message)
		check("MD5", MD5(s).Bytes(MD5Words), ofMD5[:])
		check("SHA1", SHA1(s).Bytes(SHA1Words), ofSHA1[:])
		check("SHA256", SHA256(s).Bytes(SHA256Words), ofSHA256[:])
		digits := base64.RawStdEncoding.AppendEncode(nil, message)
		check("AppendDigits", AppendDigits(nil, s, 6, alphabet), digits)
		check("AppendBytes", AppendBytes(nil, string(digits), 6, string(values)), message)
		message = append(message, byte(size*157+201))
	}
}
