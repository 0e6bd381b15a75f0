package semantic

import (
	"fmt"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/index/fulltext"
	"github.com/ebbgraph/ebb/executor/similarity"
)

// Settings are what OPTIONS chooses.
type Settings struct {
	// Dimensions is zero if vectors of any length are covered.
	Dimensions        int
	Measure           similarity.Measure
	M, EfConstruction int

	Analyzer fulltext.Analyzer
}

// tuning follows from how much dearer it is to make an entry than to write one, or to read a pending entity.
var tuning = [...]struct{ savedEvery, detours int }{
	Vector:   {savedEvery: 32, detours: 512},
	FullText: {savedEvery: 8, detours: 2},
}

func invalidOption(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidOption", format, args...)
}

func entriesOf(name string, v datum.Value) []datum.Entry {
	if v.IsNull() {
		return nil
	} else if v.Kind() != datum.KindMap {
		panic(invalidOption("%s must be a map, not %s", name, v.Kind().WithArticle()))
	}
	return v.Entries()
}

// IndexConfig returns the settings within the map after OPTIONS, which may be null.
func IndexConfig(options datum.Value) (settings []datum.Entry) {
	for _, option := range entriesOf("OPTIONS", options) {
		switch name := option.Key.Str(); {
		case strings.EqualFold(name, "indexConfig"):
			settings = append(settings, entriesOf(name, option.Value)...)
		case !strings.EqualFold(name, "indexProvider"): // which Neo4j's own definitions name
			panic(invalidOption("an index has no option %q; its settings go in {indexConfig: {…}}", name))
		}
	}
	return settings
}

// ParseSettings reads the map after OPTIONS, or null.
func ParseSettings(method Method, options datum.Value) Settings {
	s := Settings{M: 16, EfConstruction: 100}
	for _, setting := range IndexConfig(options) {
		s.set(method, strings.ToLower(setting.Key.Str()), setting.Value)
	}
	return s
}

func (s *Settings) set(method Method, name string, v datum.Value) {
	isVector := method == Vector
	switch {
	case isVector && name == "vector.dimensions":
		s.Dimensions = wholeNumber(name, v, datum.MaxPacked)
	case isVector && name == "vector.hnsw.m":
		s.M = wholeNumber(name, v, 512)
	case isVector && name == "vector.hnsw.ef_construction":
		s.EfConstruction = wholeNumber(name, v, 3200)
	case isVector && name == "vector.similarity_function":
		s.Measure = similarity.Measure(choice(name, v, []string{similarity.Cosine.String(), similarity.Euclidean.String()}))
	case isVector && name == "vector.quantization.enabled", !isVector && name == "fulltext.eventually_consistent":
		// Each only permits an index to be less exact.
		if v.Kind() != datum.KindBool {
			panic(invalidOption("%s must be true or false", name))
		}
	case !isVector && name == "fulltext.analyzer":
		var names []string
		for _, analyzer := range fulltext.Analyzers {
			names = append(names, analyzer.Name)
		}
		s.Analyzer = fulltext.Analyzer(choice(name, v, names))
	case !isVector:
		panic(invalidOption("a full-text index has no setting %q; it has fulltext.analyzer", name))
	default:
		panic(invalidOption("a vector index has no setting %q; it has vector.dimensions, vector.similarity_function, vector.hnsw.m and vector.hnsw.ef_construction", name))
	}
}

func wholeNumber(name string, v datum.Value, most int64) int {
	if v.Kind() != datum.KindInt || v.Int() < 1 || v.Int() > most {
		panic(invalidOption("%s must be an integer from 1 to %d", name, most))
	}
	return int(v.Int())
}

func choice(name string, v datum.Value, words []string) int {
	for i, word := range words {
		if v.Kind() == datum.KindString && strings.EqualFold(word, v.Str()) {
			return i
		}
	}
	panic(invalidOption("%s must be one of '%s'", name, strings.Join(words, "', '")))
}

// Config lists the settings as Neo4j shows them: each name, and then its value.
func (s Settings) Config(method Method) []any {
	if method == FullText {
		return []any{"fulltext.analyzer", fulltext.Analyzers[s.Analyzer].Name, "fulltext.eventually_consistent", false}
	}
	config := []any{
		"vector.similarity_function", strings.ToUpper(s.Measure.String()), "vector.quantization.enabled", false,
		"vector.hnsw.m", int64(s.M), "vector.hnsw.ef_construction", int64(s.EfConstruction),
	}
	if s.Dimensions > 0 {
		config = append(config, "vector.dimensions", int64(s.Dimensions))
	}
	return config
}

// Options writes the settings as ParseSettings reads them. It spells out the defaults, which may change.
func (s Settings) Options(method Method) string {
	if method == FullText {
		return "{indexConfig: {`fulltext.analyzer`: '" + fulltext.Analyzers[s.Analyzer].Name + "'}}"
	}
	var dimensions string
	if s.Dimensions > 0 {
		dimensions = fmt.Sprintf("`vector.dimensions`: %d, ", s.Dimensions)
	}
	return fmt.Sprintf("{indexConfig: {%s`vector.similarity_function`: '%s', `vector.hnsw.m`: %d, `vector.hnsw.ef_construction`: %d}}",
		dimensions, s.Measure, s.M, s.EfConstruction)
}
