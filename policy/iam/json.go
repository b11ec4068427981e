package iam

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"countersign/policy/access"
)

// decode parses a JSON document, refusing the duplicate keys that
// encoding/json would let one value hide behind.
func decode(document string) (any, error) {
	var value any
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(document[:syntax.Offset], "\n"), err)
		}
		return nil, err
	}
	if key, found := duplicateKey(document); found {
		return nil, fmt.Errorf("the key %s appears twice in one object", access.Quote(key))
	}
	return value, nil
}

// duplicateKey scans valid JSON, in which a colon outside a string always follows a key.
func duplicateKey(document string) (string, bool) {
	var open []map[string]bool
	var literal string
	for i := 0; i < len(document); i++ {
		switch document[i] {
		case '{':
			open = append(open, map[string]bool{})
		case '}':
			open = open[:len(open)-1]
		case '"':
			start := i
			for i++; document[i] != '"'; i++ {
				if document[i] == '\\' {
					i++
				}
			}
			literal = document[start : i+1]
		case ':':
			key, seen := unquote(literal), open[len(open)-1]
			if seen[key] {
				return key, true
			}
			seen[key] = true
		}
	}
	return "", false
}

func unquote(literal string) string {
	key := literal[1 : len(literal)-1]
	if strings.Contains(key, `\`) {
		_ = json.Unmarshal([]byte(literal), &key) // the whole document is valid
	}
	return key
}
