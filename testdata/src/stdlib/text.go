package stdlib

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	reader     bytes.Reader
	writer     = bufio.NewWriter(io.Discard)
	buffer     bytes.Buffer
	errMissing = errors.New("missing")
	errWrapped = fmt.Errorf("level: %w", errMissing)
	canvas     = image.NewRGBA(image.Rect(0, 0, 8, 8))
)

//hot:frame
func cutStrings(text string) bool {
	head, tail, _ := strings.Cut(strings.TrimSpace(text), ",")
	return strings.EqualFold(head, tail) || strings.Count(tail, head) > strings.LastIndex(tail, head)
}

//hot:frame
func searchBytes(raw []byte, text string) bool {
	return bytes.HasPrefix(bytes.TrimSpace(raw), []byte(text)) || bytes.IndexAny(raw, text) > bytes.IndexByte(raw, ',')
}

//hot:frame
func runes(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(unicode.ToUpper(r)) && utf8.RuneCountInString(text) > 3
}

//hot:frame
func upperCase(text string) string {
	return strings.ToUpper(text) // want "^growth:"
}

//hot:frame
func fields(text string) int {
	return len(strings.Fields(text)) // want "^heap:"
}

//hot:frame
func numberToText(n int) string {
	return strconv.Itoa(n) // want "^string:"
}

//hot:frame
func boolToText(n int) string { return strconv.FormatBool(n > 0) }

//hot:frame
func parseFails(text string) (int, error) {
	return strconv.Atoi(text) // want `^heap: .*\[error\]`
}

//hot:frame
func formatted() string {
	return fmt.Sprintf("%d%%", 50) // want `^string: .*reaches fmt\.Sprintf at`
}

//hot:frame
func encodeIntoBuffer(raw, dst []byte) {
	hex.Encode(dst, raw)
	base64.StdEncoding.Encode(dst, raw)
	binary.BigEndian.PutUint64(dst, math.Float64bits(1.5))
	binary.PutUvarint(dst, 300)
}

//hot:frame
func encodeToString(raw []byte) string {
	return hex.EncodeToString(raw) // want "^heap:"
}

//hot:frame
func encodeByReflection(n int) {
	binary.Write(io.Discard, binary.BigEndian, uint32(n)) // want "^heap:"
}

//hot:frame
func readBytes(raw, dst []byte) { reader.Reset(raw); reader.ReadByte(); io.ReadFull(&reader, dst[:4]) }

//hot:frame
func writeBuffered(raw []byte) { writer.Write(raw); writer.WriteByte('\n'); writer.Flush() }

//hot:frame
func bufferRead(dst []byte) int { buffer.Read(dst); buffer.Reset(); return len(buffer.Bytes()) }

//hot:frame
func bufferToString() string {
	return bytes.NewBuffer(raw).String() // want "^string:"
}

//hot:frame
func errorMatched() bool { return errors.Is(errWrapped, errMissing) }

//hot:frame
func errorDropped() bool { return errors.New("local") == errMissing }

//hot:frame
func errorsJoined() error {
	return errors.Join(errMissing, errWrapped) // want "^heap:"
}

//hot:frame
func pixelByValue(n int) uint8 {
	canvas.SetRGBA(1, 1, color.RGBA{R: uint8(n)})
	return canvas.RGBAAt(1, 1).R
}

//hot:frame
func pixelBoxed() color.Color {
	return canvas.At(1, 1) // want "^box:"
}

//hot:frame
func reflectedKind() reflect.Kind { return reflect.ValueOf(first).Elem().Kind() }
