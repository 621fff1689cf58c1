package generate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/triplify/triplify/internal/private"
)

// Names of columns, as [squashed] gives them. Earlier ones are preferred.
const (
	labelNames    = "name title label displayname fullname headline subject caption titel nom titre nombre titulo"
	givenNames    = "firstname givenname forename"
	familyNames   = "lastname familyname surname"
	createdNames  = "created createdat createdon createddate createdtime createdate createtime datecreated timecreated creationdate insertedat"
	modifiedNames = "modified modifiedat modifiedon modifieddate modifiedtime modifydate datemodified timemodified lastmodified " +
		"lastmodifiedat lastmodifieddate modificationdate modifiedgmt mtime updated updatedat updatedon updateddate updatedtime " +
		"updatedate updatetime dateupdated timeupdated lastupdate lastupdated lastupdatedat changed changedat changedon lastchange " +
		"lastchanged edited editedat lastedited writedate"
	shownNames  = "published ispublished public ispublic visible isvisible approved isapproved"
	hiddenNames = "draft isdraft hidden ishidden private isprivate deleted isdeleted"
	// A row is hidden once one of these times is set.
	removalNames = "deleted deletedat deletedon deleteddate datedeleted discardedat"
	statusNames  = "status state visibility"
)

// Values of a status, in lower case.
const (
	shownStatuses  = "published publish public"
	hiddenStatuses = "draft unpublished private hidden deleted removed trash spam"
)

// wellKnown gives properties that other programs understand.
var wellKnown = map[string]string{
	"description": "dcterms:description", "latitude": "geo:lat", "lat": "geo:lat", "longitude": "geo:long", "lon": "geo:long",
	"lng": "geo:long", "firstname": "foaf:givenName", "givenname": "foaf:givenName", "lastname": "foaf:familyName",
	"familyname": "foaf:familyName", "surname": "foaf:familyName",
}

// squashed is a name in lower case, without anything between its words.
func squashed(name string) string { return strings.Join(private.Words(name), "") }

// is reports whether a column has one of some names, perhaps after one word, as post_modified has.
func is(c *column, names string) bool {
	words, listed := private.Words(c.Name), strings.Fields(names)
	return slices.Contains(listed, strings.Join(words, "")) || len(words) > 1 && slices.Contains(listed, strings.Join(words[1:], ""))
}

// singular undoes the usual English plurals. It serves only to compare names.
func singular(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return word
}

// namesKeyOf reports whether a column is named as the key of a table is: id, or post_id for posts.
func namesKeyOf(column, table string) bool {
	return squashed(column) == "id" || squashed(column) == singular(squashed(table))+"id"
}

// mentions reports whether a name holds that of a table, in the singular or the plural.
func mentions(name, table string) bool {
	return strings.Contains(squashed(name), strings.TrimSuffix(singular(squashed(table)), "y"))
}

// isBookkeeping reports whether a table is one in which a tool tracks changes to the schema.
func isBookkeeping(table string) bool {
	name := squashed(table)
	return name == "migrations" || slices.ContainsFunc(strings.Fields(
		"schemamigrations djangomigrations prismamigrations knexmigrations doctrinemigrationversions efmigrationshistory "+
			"flywayschemahistory alembicversion databasechangelog arinternalmetadata goosedbversion sequelizemeta",
	), func(tool string) bool { return strings.HasPrefix(name, tool) })
}

// className is a table's name in snake_case, so that URLs do not depend on the database's habits.
func className(table string) string {
	name := cmp.Or(strings.Join(wordsWithDigits(table), "_"), "table")
	if reservedClasses()[name] {
		return name + "_table"
	}
	return name
}

// wordsWithDigits keeps digits with the word before them.
func wordsWithDigits(name string) (words []string) {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for _, word := range private.Words(name) {
		if n := len(words); n > 0 && isDigit(word[0]) && !isDigit(words[n-1][len(words[n-1])-1]) {
			words[n-1] += word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// camel joins words as in unitPrice.
func camel(words []string) string {
	var name strings.Builder
	for i, word := range words {
		if i > 0 {
			word = capital(word)
		}
		name.WriteString(word)
	}
	return cmp.Or(name.String(), "value")
}

func capital(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// taken holds names in lower case.
type taken map[string]bool

// reservedClasses are the paths below the base that mean something else.
func reservedClasses() taken {
	return taken{"update": true, "updates": true, "pingback": true, "vocabulary": true}
}

// claim returns a name, with a number after it if it is taken.
func (t taken) claim(name, separator string) string {
	free := name
	for n := 2; t[strings.ToLower(free)]; n++ {
		free = name + separator + strconv.Itoa(n)
	}
	t[strings.ToLower(free)] = true
	return free
}

// shown returns text as it can stand in a comment or a message.
func shown(text string) string {
	if !printable(text) {
		return strconv.Quote(text)
	}
	return text
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
