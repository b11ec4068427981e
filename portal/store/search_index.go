package store

import (
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"countersign/portal/internal/sliceutil"
)

// searchIndex holds the queries that find a table's candidates for a search. The candidates are the keys of all the
// rows that match, and perhaps of some that do not, so a list still applies its own conditions to them.
//
// A text is indexed by its trigrams, which are the three characters from each position on. A shorter word is found by
// the trigrams that start with it. SQLite has FTS5 tables that triggers keep up to date, and PostgreSQL has GIN
// indexes. Migration 30 creates both.
type searchIndex struct {
	// These take an FTS5 query, and a range of trigrams.
	sqliteByTrigrams, sqliteByRange string
	postgresTexts                   []indexedText
	// These find candidates by the other meanings of a SearchTerm.
	byTemplates, byRequest, byResource string
}

// indexedText is the SQL expression whose trigrams PostgreSQL indexes for a table.
type indexedText struct{ table, key, text string }

// nameMark starts a trigram that only resources have. The rest of it is the first two characters of the name.
const nameMark = "\n"

var (
	resourceSearch = searchIndex{
		sqliteByTrigrams: "SELECT id FROM resource_search CROSS JOIN resource_search_keys " +
			"ON number = resource_search.rowid WHERE resource_search MATCH ?",
		sqliteByRange: "SELECT id FROM resource_search_trigrams CROSS JOIN resource_search_keys " +
			"ON number = doc WHERE term BETWEEN ? AND ?",
		postgresTexts: []indexedText{{"resources", "id", "chr(10) || substr(name, 1, 2) || ' ' || search_text"}},
		byTemplates:   "SELECT id FROM resources WHERE template IN ?",
		byRequest:     "SELECT resource_id FROM request_items WHERE request_id = ?",
		byResource:    "SELECT id FROM resources WHERE id = ?",
	}
	requestSearch = searchIndex{
		sqliteByTrigrams: "SELECT request_seq FROM request_search WHERE request_search MATCH ?",
		sqliteByRange: "SELECT request_seq FROM request_search_trigrams CROSS JOIN request_search " +
			"ON request_search.rowid = doc WHERE term BETWEEN ? AND ?",
		postgresTexts: []indexedText{
			{"request_items", "request_seq", "search_text"}, {"request_field_texts", "request_seq", "field_text"},
		},
		// The first condition selects the index.
		byTemplates: "SELECT request_seq FROM request_items WHERE template <> '' AND template IN ?",
		byRequest:   "SELECT seq FROM requests WHERE id = ?",
		byResource:  "SELECT request_seq FROM request_items WHERE resource_id = ?",
	}
)

// maxIndexedLength limits the work for a long word. Whatever contains the word also contains its end.
const maxIndexedLength = 24

// indexedTerms returns the part of a name and the terms of a search, leaving out those that have no word.
func indexedTerms(namePart string, terms []SearchTerm) []SearchTerm {
	all := append([]SearchTerm{{NamePart: strings.ToLower(namePart)}}, terms...)
	return slices.DeleteFunc(all, func(term SearchTerm) bool { return term.NamePart == "" })
}

// candidates returns the query for one term. It leaves out the texts that have the trigram except, unless that is ""
// or the word is too short to have a trigram itself.
func (index searchIndex) candidates(db *gorm.DB, term SearchTerm, except string) clause.Expr {
	word := []rune(term.NamePart)
	word = word[max(0, len(word)-maxIndexedLength):]
	var selects []clause.Expr
	if db.Name() == "postgres" {
		for _, text := range index.postgresTexts {
			selects = append(selects, text.containing(word, except))
		}
	} else {
		selects = append(selects, index.sqliteContaining(word, except))
	}
	if len(term.Templates) > 0 {
		selects = append(selects, gorm.Expr(index.byTemplates, term.Templates))
	}
	if term.RequestID != "" {
		selects = append(selects, gorm.Expr(index.byRequest, term.RequestID))
	}
	if term.ResourceID != "" {
		selects = append(selects, gorm.Expr(index.byResource, term.ResourceID))
	}
	return unionAll(selects...)
}

func unionAll(selects ...clause.Expr) clause.Expr {
	args := sliceutil.Map(selects, func(query clause.Expr) any { return query })
	return gorm.Expr("?"+strings.Repeat(" UNION ALL ?", len(selects)-1), args...)
}

// trigramsOf returns enough of a word's trigrams to cover it. Each takes time to look up, so it has only every second.
func trigramsOf(word []rune) (trigrams []string) {
	for end := len(word); end > 1; end -= 2 {
		start := max(0, end-3)
		trigrams = append(trigrams, string(word[start:start+3]))
	}
	return trigrams
}

func (index searchIndex) sqliteContaining(word []rune, except string) clause.Expr {
	if len(word) < 3 {
		return gorm.Expr(index.sqliteByRange, string(word), string(word)+strings.Repeat(string(unicode.MaxRune), 2))
	}
	quote := func(trigram string) string { return `"` + strings.ReplaceAll(trigram, `"`, `""`) + `"` }
	query := strings.Join(sliceutil.Map(trigramsOf(word), quote), " ")
	if except != "" {
		query = "(" + query + ") NOT " + quote(except)
	}
	return gorm.Expr(index.sqliteByTrigrams, query)
}

func (t indexedText) containing(word []rune, except string) clause.Expr {
	quote := func(trigram string) string {
		return "'" + strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(trigram) + "'"
	}
	// The subquery hides the word. If PostgreSQL knew that it was common, it would not use the index, and would work out
	// the trigrams of every row that it read.
	byTrigrams := "SELECT " + t.key + " FROM " + t.table +
		" WHERE trigrams(" + t.text + ") @@ (SELECT CAST(CAST(? AS TEXT) AS TSQUERY))"
	if len(word) < 3 {
		// A GIN index finds every match before it returns one, and a letter can be in every row. If it is that common,
		// a sample has enough candidates, and the index is never read.
		sample := "SELECT " + t.key + " FROM (SELECT " + t.key + ", " + t.text + " AS words FROM " + t.table +
			" LIMIT 1000) AS sample WHERE strpos(words, ?) > 0"
		return unionAll(gorm.Expr(sample, string(word)), gorm.Expr(byTrigrams, quote(string(word))+":*"))
	}
	query := strings.Join(sliceutil.Map(trigramsOf(word), quote), " & ")
	if except != "" {
		query += " & !" + quote(except)
	}
	return gorm.Expr(byTrigrams, query)
}

// maxCandidates is the number of candidates below which it is quicker to look them up and sort them than to read the
// rows in order until a page is full.
const maxCandidates = 250

// firstWithFew returns the keys from the first of the queries that has few. It reports whether there was such a query.
func (r Reader) firstWithFew(queries []clause.Expr) ([]string, bool, error) {
	for _, query := range queries {
		keys := []string{}
		err := r.db.Raw("? LIMIT ?", query, maxCandidates).Scan(&keys).Error
		if err != nil || len(keys) < maxCandidates {
			return keys, err == nil, err
		}
	}
	return nil, false, nil
}
