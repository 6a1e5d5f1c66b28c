package source

import "bytes"

// AppendWithoutComments appends text less its ; comments, and less the lines that hold nothing else.
func AppendWithoutComments(dst, text []byte) []byte {
	for line := range bytes.Lines(text) {
		end := commentStart(line)
		code := bytes.TrimRight(line[:end], " \t")
		inLine := len(dst) > 0 && dst[len(dst)-1] != '\n'
		switch {
		case end < len(line) && (len(code) > 0 || inLine):
			dst = append(append(dst, code...), '\n')
		case end < len(line):
		case len(bytes.TrimSpace(line)) > 0 || !bytes.HasSuffix(dst, []byte("\n\n")):
			dst = append(dst, line...)
		}
	}
	return dst
}

func commentStart(line []byte) int {
	inString := false
	for i, c := range line {
		if c == ';' && !inString {
			return i
		}
		inString = inString != (c == '"')
	}
	return len(line)
}
