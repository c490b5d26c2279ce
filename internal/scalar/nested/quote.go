package nested

// AppendQuoted appends the text of an item as it stands in that of its list, map or struct: in quotes, if it could be misread.
//
//gqc:device
func AppendQuoted(dst []byte, text string) []byte {
	if !needsQuotes(text) {
		return append(dst, text...)
	}
	dst = append(dst, '\'')
	for i := range len(text) {
		if text[i] == '\'' || text[i] == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, text[i])
	}
	return append(dst, '\'')
}

func needsQuotes(text string) bool {
	if text == "" || isSpace(text[0]) || isSpace(text[len(text)-1]) || isNull(text) {
		return true
	}
	for i := range len(text) {
		switch text[i] {
		case '"', '\'', '\\', '(', ')', ',', ':', '=', '[', ']', '{', '}':
			return true
		}
	}
	return false
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isNull(text string) bool {
	const lower = 'a' - 'A'
	return len(text) == 4 && text[0]|lower == 'n' && text[1]|lower == 'u' && text[2]|lower == 'l' && text[3]|lower == 'l'
}
