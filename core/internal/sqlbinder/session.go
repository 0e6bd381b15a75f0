package sqlbinder

import (
	"io"
	"strings"

	"github.com/ebbgraph/ebb/agtype/datum"
	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/executor/function"
	"github.com/ebbgraph/ebb/executor/sqlfunction"
	"github.com/ebbgraph/ebb/executor/sqltype"
)

// Session is what a running statement's functions may use of its connection.
type Session interface {
	// Input is the data that the host sends for a COPY. It must be read in order.
	Input() io.ReaderAt
	Drawn() *sqlfunction.Drawn
	// Setting fails if there is none of the name, which is in lower case.
	Setting(name string) string
	// Configure is SET or, with a nil value, RESET. A local change ends with the transaction.
	Configure(name string, value *string, isLocal bool)
}

// settingFunction binds current_setting or set_config.
func (b *binder) settingFunction(name string, offset int, args []typed) typed {
	_, args = b.resolve(name, offset, args)
	session := b.Session
	return call(&function.Def{Name: name, Params: sqltype.TakesAny, Volatile: true, SeesNull: true, Call: func(env *function.Env, args []datum.Value) (value datum.Value) {
		if args[0].IsNull() {
			return value
		}
		setting := strings.ToLower(strings.Clone(args[0].Str()))
		if name == "set_config" {
			var given *string
			if !args[1].IsNull() {
				given = new(strings.Clone(args[1].Str()))
			}
			session().Configure(setting, given, args[2].IsTrue())
		}
		raised := fault.Catch(func() { value = datum.String(env.Mem, session().Setting(setting)) })
		if mayBeMissing := len(args) == 2 && args[1].IsTrue(); raised != nil && (!mayBeMissing || raised.Code != "UnknownSetting") {
			panic(raised)
		}
		return value
	}}, text, offset, args...)
}
