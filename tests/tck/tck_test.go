package tck

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ebbgraph/ebb/tests/harness"
)

var only = flag.String("only", "", "run the scenarios whose name has this text")

func TestTCK(t *testing.T) {
	dir, named := os.LookupEnv("TCK_DIR")
	if !named {
		dir = filepath.Join(harness.Root(t), "..", "shared", "conformance", "tck")
	}
	if inRepository := filepath.Join(dir, "tck"); hasFeatures(inRepository) {
		dir = inRepository
	}
	if !hasFeatures(dir) {
		require.False(t, named, "%s is not a checkout of the TCK: it has no features folder", dir)
		t.Skipf("there is no TCK in %s; set TCK_DIR to a checkout of it", dir)
	}

	scenarios := slices.DeleteFunc(readScenarios(t, dir), func(s *messages.Pickle) bool { return !strings.Contains(title(s), *only) })
	require.NotEmpty(t, scenarios, "no scenario to run")
	t.Run("engine", func(t *testing.T) { runAll(t, &database{raw: harness.OpenRaw(t)}, dir, scenarios) })
	t.Run("bolt", func(t *testing.T) {
		var sample []*messages.Pickle
		for run := range slices.Chunk(scenarios, harness.Size(8, 1)) {
			sample = append(sample, run[0])
		}
		runAll(t, throughBolt(t), dir, sample)
	})
}

func throughBolt(t *testing.T) *database {
	db := &database{raw: harness.OpenRaw(t), bolt: new(boltRoute)}
	t.Cleanup(func() { require.NoError(t, db.bolt.close()) })
	return db
}

func runAll(t *testing.T, db *database, dir string, scenarios []*messages.Pickle) {
	failed := 0
	for _, s := range scenarios {
		if err := run(db, dir, s); err != nil {
			failed++
			fmt.Printf("FAIL %s\n     %.1000s\n", title(s), strings.ReplaceAll(err.Error(), "\n", "\n     "))
		}
	}
	fmt.Printf("%s: %d passed, %d failed\n", t.Name(), len(scenarios)-failed, failed)
	if failed > 0 {
		t.Fail()
	}
}

// Each scenario in testdata either passes, or has a tag with part of the reason that it must fail for.
func TestRunnerTellsRightFromWrong(t *testing.T) {
	t.Run("engine", func(t *testing.T) { checkRunner(t, &database{raw: harness.OpenRaw(t)}) })
	t.Run("bolt", func(t *testing.T) { checkRunner(t, throughBolt(t)) })
}

func checkRunner(t *testing.T, db *database) {
	failed, scenarios := 0, readScenarios(t, "testdata")
	for _, s := range scenarios {
		if err := run(db, "testdata", s); len(s.Tags) == 0 {
			assert.NoError(t, err, title(s))
		} else if assert.ErrorContains(t, err, strings.ReplaceAll(s.Tags[0].Name[1:], "-", " "), title(s)) {
			failed++
		}
	}
	assert.Len(t, scenarios, 24)
	assert.Equal(t, 20, failed)
}

func hasFeatures(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "features"))
	return err == nil && info.IsDir()
}

// readScenarios gives one for each row of examples. It leaves out those that the TCK itself disowns.
func readScenarios(t *testing.T, dir string) (scenarios []*messages.Pickle) {
	features, newID := os.DirFS(filepath.Join(dir, "features")), (&messages.Incrementing{}).NewId
	require.NoError(t, fs.WalkDir(features, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".feature" {
			return err
		}
		file, err := features.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		document, err := gherkin.ParseGherkinDocument(file, newID)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		scenarios = append(scenarios, gherkin.Pickles(*document, path, newID)...)
		return nil
	}))
	return slices.DeleteFunc(scenarios, func(s *messages.Pickle) bool {
		return slices.ContainsFunc(s.Tags, func(tag *messages.PickleTag) bool { return tag.Name == "@ignore" })
	})
}

func title(s *messages.Pickle) string { return fmt.Sprintf("%s:%d %s", s.Uri, s.Location.Line, s.Name) }
