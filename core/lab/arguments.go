package lab

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tinylib/msgp/msgp"

	"github.com/ebbgraph/ebb/agtype/fault"
	"github.com/ebbgraph/ebb/core/lab/report"
)

// arguments has a checked value for every parameter.
type arguments map[string]string

func (a arguments) integer(name string) int {
	n, _ := strconv.Atoi(a[name])
	return n
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Argument, "InvalidLabParameter", format, args...)
}

// readArguments takes a MessagePack map of strings, and fills in the defaults.
func (e *experiment) readArguments(encoded []byte) arguments {
	given, parameters := arguments{}, e.parameters()
	var names []string
	for _, p := range parameters {
		given[p.Name], names = p.Default, append(names, p.Name)
	}
	var count uint32
	var err error
	if len(encoded) > 0 {
		count, encoded, err = msgp.ReadMapHeaderBytes(encoded)
	}
	for ; count > 0 && err == nil; count-- {
		var name string
		if name, encoded, err = msgp.ReadStringBytes(encoded); err != nil {
			break
		}
		if _, known := given[name]; !known {
			panic(invalid("%s has no parameter %.40q; it has %s", e.Name, name, strings.Join(names, ", ")))
		}
		given[name], encoded, err = msgp.ReadStringBytes(encoded)
	}
	if err != nil {
		panic(invalid("an experiment's parameters are a map of strings"))
	}
	for i := range parameters {
		given[names[i]] = check(&parameters[i], given[names[i]])
	}
	return given
}

// check returns a value in its plain form.
func check(p *report.Parameter, value string) string {
	if !utf8.ValidString(value) {
		panic(invalid("%s is not valid UTF-8", p.Name))
	}
	if p.Kind == report.Script {
		return value // so that its errors keep their places
	}
	value = strings.TrimSpace(value)
	switch p.Kind {
	case report.Integer:
		n, err := strconv.Atoi(strings.ReplaceAll(value, ",", ""))
		if err != nil || n < p.Least || n > p.Most || strings.Contains(value, ",") && value != report.Number(float64(n)) {
			panic(invalid("%s must be a whole number from %s to %s, not %.40q",
				p.Name, report.Number(float64(p.Least)), report.Number(float64(p.Most)), value))
		}
		return strconv.Itoa(n)
	case report.Choice:
		var values []string
		for _, choice := range p.Choices {
			if strings.EqualFold(choice.Value, value) {
				return choice.Value
			}
			values = append(values, choice.Value)
		}
		panic(invalid("%s must be one of %s, not %.40q", p.Name, strings.Join(values, ", "), value))
	}
	setStatements(value)
	return value
}

// setStatements turns "work_mem=64kB, batch_rows=1" into statements, in which each value stays a value.
func setStatements(settings string) (statements []string) {
	const space = " \t\r"
	for _, setting := range strings.Split(strings.ReplaceAll(strings.ReplaceAll(settings, ";", ","), "\n", ","), ",") {
		setting = strings.Trim(setting, space)
		if setting == "" {
			continue
		}
		name, value, hasValue := strings.Cut(setting, "=")
		name, value = strings.ToLower(strings.Trim(name, space)), strings.Trim(value, space+`'"`)
		name = strings.TrimPrefix(name, "set ")
		if !hasValue || name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" || strings.ContainsAny(value, `'\`) {
			panic(invalid("write a setting as name=value, such as work_mem=16MB, not %.40q", setting))
		}
		statements = append(statements, "SET "+name+" = '"+value+"'")
	}
	return statements
}
