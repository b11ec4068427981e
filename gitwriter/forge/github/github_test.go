package github

import "testing"

func TestEachKindOfGitHubHasItsAPI(t *testing.T) {
	for base, want := range map[string]string{
		"https://github.com":         "https://api.github.com/",
		"https://www.github.com":     "https://api.github.com/",
		"https://acme.ghe.com":       "https://api.acme.ghe.com/",
		"https://github.com.example": "https://github.com.example/api/v3/",
	} {
		if got := apiURL(base); got != want {
			t.Errorf("%s: got %s, want %s", base, got, want)
		}
	}
}
