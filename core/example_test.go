package core_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ebbgraph/ebb/core"
)

func Example() {
	db, err := core.Open(core.Options{})
	if err != nil {
		panic(err)
	}
	defer db.Close()

	result, err := db.Query(context.Background(),
		"UNWIND $names AS name CREATE (p:Person {name: name}) RETURN p.name",
		map[string]any{"names": []string{"Ada", "Charles"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows, result.Changes.VerticesCreated)
	// Output: [[Ada] [Charles]] 2
}

func ExampleDB_Stream() {
	db, err := core.Open(core.Options{})
	if err != nil {
		panic(err)
	}
	defer db.Close()

	rows, err := db.Stream(context.Background(), "UNWIND range(1, 3) AS i RETURN i, i * i", nil)
	if err != nil {
		panic(err)
	}
	defer rows.Close()
	for rows.Next() {
		fmt.Println(rows.Values()...)
	}
	if err := rows.Err(); err != nil {
		panic(err)
	}
	// Output:
	// 1 1
	// 2 4
	// 3 9
}

func ExampleCollect() {
	db, err := core.Open(core.Options{})
	if err != nil {
		panic(err)
	}
	defer db.Close()

	type Person struct {
		Name   string
		Topics []string
	}
	ada := Person{"Ada", []string{"engines", "music"}}
	people, err := core.Collect[Person](db.Stream(context.Background(), "CREATE (p:Person {name: $name, topics: $topics}) RETURN p", ada))
	if err != nil {
		panic(err)
	}
	fmt.Println(people)
	// Output: [{Ada [engines music]}]
}

func ExampleDB_Query_cancel() {
	db, err := core.Open(core.Options{})
	if err != nil {
		panic(err)
	}
	defer db.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err = db.Query(ctx, "UNWIND range(1, 1000000000000) AS i CREATE (:V {i: i})", nil)
	fmt.Println(errors.Is(err, context.DeadlineExceeded))

	result, err := db.Query(context.Background(), "MATCH (n) RETURN count(n)", nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows)
	// Output:
	// true
	// [[0]]
}

func ExampleDB_Transaction() {
	db, err := core.Open(core.Options{})
	if err != nil {
		panic(err)
	}
	defer db.Close()

	ctx := context.Background()
	err = db.Transaction(ctx, func(tx *core.Tx) error {
		add, err := tx.Prepare(ctx, "CREATE (:Account {cents: $cents})")
		if err != nil {
			return err
		}
		defer add.Close()
		for _, cents := range []int{500, 250} {
			if _, err := add.Query(ctx, map[string]any{"cents": cents}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
	result, err := db.Query(ctx, "MATCH (a:Account) RETURN sum(a.cents)", nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rows)
	// Output: [[750]]
}
