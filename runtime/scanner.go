package runtime

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// scanner copies rows into targets. It converts a whole row before it stores any of it, so that an
// error changes no target. How to convert a column is decided once for each type of target.
type scanner struct {
	fields []ir.Field
	types  []reflect.Type
	// cells has nil for a target that is a sql.Scanner.
	cells []cell
}

// cell holds one converted value until the rest of its row is known to fit.
type cell interface {
	load(from *column.Column, row int) error
	store(target any)
}

func newScanner(fields []ir.Field) *scanner {
	return &scanner{fields, make([]reflect.Type, len(fields)), make([]cell, len(fields))}
}

// prepare checks the targets, and makes a cell for each whose type is new.
func (s *scanner) prepare(targets []any) error {
	if len(targets) != len(s.fields) {
		return fmt.Errorf("the result has %d columns, and Scan was given %d", len(s.fields), len(targets))
	}
	for i, target := range targets {
		value := reflect.ValueOf(target)
		isPointer := value.Kind() == reflect.Pointer
		if target == nil || isPointer && value.IsNil() {
			return s.wrap(i, errNilTarget)
		}
		t := reflect.TypeOf(target)
		switch {
		case t == s.types[i]:
			continue
		case isForeignScanner(t):
			s.cells[i] = nil
		case isPointer:
			s.cells[i] = newCell(s.fields[i].Type, t)
		default:
			return s.wrap(i, fmt.Errorf("the target is a %s, and not a pointer", t))
		}
		s.types[i] = t
	}
	return nil
}

var errNilTarget = errors.New("the target is nil")

// scan takes targets that were prepared.
func (s *scanner) scan(columns []column.Column, row int, targets []any) error {
	anyScanner := false
	for i, cell := range s.cells {
		if cell == nil {
			anyScanner = true
		} else if err := cell.load(&columns[i], row); err != nil {
			return s.wrap(i, err)
		}
	}
	if anyScanner {
		if err := s.callScanners(columns, row, targets); err != nil {
			return err
		}
	}
	for i, cell := range s.cells {
		if cell != nil {
			cell.store(targets[i])
		}
	}
	return nil
}

// callScanners works on the targets themselves, since one may hold settings or point to its destination.
func (s *scanner) callScanners(columns []column.Column, row int, targets []any) error {
	type backup struct{ place, old reflect.Value }
	var backups []backup
	for i, cell := range s.cells {
		if cell != nil {
			continue
		}
		if s.types[i].Kind() == reflect.Pointer {
			place := reflect.ValueOf(targets[i]).Elem()
			old := reflect.New(place.Type()).Elem()
			old.Set(place)
			backups = append(backups, backup{place, old})
		}
		err := targets[i].(sql.Scanner).Scan(driverValue(s.fields[i].Type, &columns[i], row))
		if err != nil {
			for _, b := range slices.Backward(backups) {
				b.place.Set(b.old)
			}
			return s.wrap(i, err)
		}
	}
	return nil
}

func (s *scanner) wrap(column int, err error) error {
	return fmt.Errorf("column %q: %w", s.fields[column].Name, err)
}

// isForeignScanner leaves out the scanners whose types gqc knows, and fills without rounding.
func isForeignScanner(target reflect.Type) bool {
	if !target.Implements(reflect.TypeFor[sql.Scanner]()) {
		return false
	}
	if target.Kind() != reflect.Pointer {
		return true
	}
	t := target.Elem()
	return !govalue.IsNullType(t) && t != dateType && t != decimalType && t != intervalType && t != uuidType
}

// destination is a type of target, taken apart.
type destination struct {
	sqlType ir.Type
	// target points to leaf, or to some pointers and Null types around it.
	target, leaf reflect.Type
	nullable     bool
}

func destinationOf(sqlType ir.Type, target reflect.Type) destination {
	d := destination{sqlType: sqlType, target: target, leaf: target.Elem()}
	for {
		switch {
		case d.leaf.Kind() == reflect.Pointer && d.leaf.Name() == "":
			d.leaf = d.leaf.Elem()
		case govalue.IsNullType(d.leaf):
			d.leaf = d.leaf.Field(0).Type
		default:
			d.nullable = d.leaf != target.Elem() || d.leaf.Kind() == reflect.Interface
			return d
		}
	}
}

func (d *destination) checkNullable() error {
	if d.nullable {
		return nil
	}
	return fmt.Errorf("a NULL does not fit %s", d.target)
}

// set gives each pointer on the way a new value, so that rows share none.
func (d *destination) set(target any, value reflect.Value, null bool) {
	place := reflect.ValueOf(target).Elem()
	if null {
		place.SetZero()
		return
	}
	for place.Type() != d.leaf {
		if place.Kind() == reflect.Pointer {
			place.Set(reflect.New(place.Type().Elem()))
			place = place.Elem()
		} else {
			place.Field(1).SetBool(true)
			place = place.Field(0)
		}
	}
	if value.Type() != d.leaf {
		value = value.Convert(d.leaf)
	}
	place.Set(value)
}

// typedCell is for a leaf that is a T, or is defined as one.
type typedCell[T any] struct {
	destination
	convert func(ir.Type, ir.Const) (value T, fits bool)
	held    Null[T]
}

func cellOf[T any](d destination, convert func(ir.Type, ir.Const) (T, bool)) cell {
	return &typedCell[T]{destination: d, convert: convert}
}

func (c *typedCell[T]) load(from *column.Column, row int) error {
	if from.IsNull(row) {
		c.held = Null[T]{}
		return c.checkNullable()
	}
	c.held.V, c.held.Valid = c.convert(c.sqlType, from.At(row, c.sqlType.Rep()))
	if !c.held.Valid {
		return fmt.Errorf("the %s %.200s does not fit %s", c.sqlType, c.sqlType.Text(from.At(row, c.sqlType.Rep())), c.target)
	}
	return nil
}

// store needs no reflection for the two types that generated code has.
func (c *typedCell[T]) store(target any) {
	switch p := target.(type) {
	case *T:
		*p = c.held.V
	case *Null[T]:
		*p = c.held
	default:
		c.set(target, reflect.ValueOf(&c.held.V).Elem(), !c.held.Valid)
	}
}

// scannerCell is for a sql.Scanner behind a pointer or in a Null. It makes a new one for each value.
type scannerCell struct {
	destination
	held reflect.Value
	null bool
}

func (c *scannerCell) load(from *column.Column, row int) error {
	c.null = from.IsNull(row)
	if c.null {
		return nil
	}
	pointer := reflect.New(c.leaf)
	c.held = pointer.Elem()
	return pointer.Interface().(sql.Scanner).Scan(driverValue(c.sqlType, from, row))
}

func (c *scannerCell) store(target any) { c.set(target, c.held, c.null) }

func driverValue(t ir.Type, from *column.Column, row int) driver.Value {
	if from.IsNull(row) {
		return nil
	}
	v, _ := toDriverValue(t, from.At(row, t.Rep())) // everything fits
	return v
}
