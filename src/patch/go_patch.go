// Reorders the fields of a Go struct for go_patch.c, which runs it with the user's go.
//
//	go run go_patch.go RESULT PACKAGE.TYPE MAIN_FILES NAME:NUMBER:PADDING...
//
// The fields come in their new order, each with the padding before it, and then the struct's end
// as a field with no name. RESULT gets records whose parts each end in a NUL:
// "edit" PATH BEGIN END TEXT, "note" PATH LINE LINE TEXT, and "refusal" PATH LINE LINE TEXT.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

type source struct {
	path    string
	stored  string
	text    string // with LF for CRLF
	syntax  *ast.File
	isBuilt bool // by its name and build constraints
	edits   []edit
	pkg     string
}

type edit struct {
	begin, end int
	text       string
}

// A place in the new order.
type place struct {
	name            string
	number, padding int
}

var (
	positions = token.NewFileSet()
	sources   []*source
	packages  = map[string]*types.Package{}
	info      = types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	result    bytes.Buffer
	target    *types.Struct
)

func offset(pos token.Pos) int { return positions.PositionFor(pos, false).Offset }
func line(pos token.Pos) int   { return positions.PositionFor(pos, false).Line }

func emit(kind, file string, begin, end int, text string) {
	fmt.Fprintf(&result, "%s\x00%s\x00%d\x00%d\x00%s\x00", kind, file, begin, end, text)
}

func report(kind string, node ast.Node, text string) {
	at := positions.PositionFor(node.Pos(), false)
	emit(kind, at.Filename, at.Line, at.Line, text)
}

// The root and the path of the module that holds the folder. With no module, the folder itself.
func findModule(folder string) (root, module string) {
	for root = folder; ; root = filepath.Dir(root) {
		text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
		if match := regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`).FindSubmatch(text); match != nil {
			return root, string(match[1])
		}
		if root == filepath.Dir(root) {
			return folder, ""
		}
	}
}

// Reads tests and other systems' files too, since they must still compile.
func readModule(root, module string) error {
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			emit("note", file, 0, 0, "not checked: "+err.Error())
			return nil
		}
		name := entry.Name()
		isIgnored := name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor"
		if entry.IsDir() && file != root && (isIgnored || module == "") {
			return filepath.SkipDir
		}
		if entry.IsDir() || isIgnored || !strings.HasSuffix(name, ".go") {
			return nil
		}
		stored, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		s := &source{path: file, stored: string(stored), text: strings.ReplaceAll(string(stored), "\r\n", "\n")}
		if s.syntax, err = parser.ParseFile(positions, file, s.text, parser.ParseComments); err != nil {
			emit("note", file, 0, 0, "not checked: "+err.Error())
			return nil
		}
		s.isBuilt, _ = build.Default.MatchFile(filepath.Dir(file), name)
		s.pkg = path.Join(module, strings.TrimPrefix(filepath.Dir(file), root))
		if strings.HasSuffix(s.syntax.Name.Name, "_test") {
			s.pkg += " " + s.syntax.Name.Name
		}
		sources = append(sources, s)
		return nil
	})
}

// moduleImporter checks the module's packages from source. Others cannot name the type, so they
// stay unresolved, and the errors that follow from that are passed over.
type moduleImporter struct{}

func (importer moduleImporter) Import(name string) (*types.Package, error) {
	if name == "unsafe" {
		return types.Unsafe, nil
	}
	if _, isBegun := packages[name]; !isBegun {
		packages[name] = nil
		var files []*ast.File
		for _, s := range sources {
			if s.pkg == name {
				files = append(files, s.syntax)
			}
		}
		if files != nil {
			config := types.Config{Importer: importer, Error: func(error) {}}
			packages[name], _ = config.Check(name, positions, files, &info)
		}
	}
	if packages[name] == nil {
		return nil, errors.New("outside the module")
	}
	return packages[name], nil
}

func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	record, _ := t.Underlying().(*types.Struct)
	return record
}

// Instances of a generic type, and types defined as it, share its fields' positions.
func isTarget(record *types.Struct) bool {
	return record != nil && record.NumFields() > 0 && record.Field(0).Pos() == target.Field(0).Pos()
}

func reachesTarget(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i := 0; i < t.NumFields(); i++ {
			if isTarget(t) || reachesTarget(t.Field(i).Type(), seen) {
				return true
			}
		}
	case interface{ Elem() types.Type }:
		return reachesTarget(t.Elem(), seen)
	}
	return false
}

func hasFields(record *types.Struct, order []place) bool {
	if record == nil || record.NumFields() != len(order) {
		return false
	}
	for _, p := range order {
		if record.Field(p.number).Name() != p.name {
			return false
		}
	}
	return true
}

func (s *source) addKeys(literal *ast.CompositeLit, name string) {
	if len(literal.Elts) == 0 {
		return
	}
	if _, isKeyed := literal.Elts[0].(*ast.KeyValueExpr); isKeyed {
		return
	}
	record := structOf(info.TypeOf(literal))
	isUnknown := info.TypeOf(literal) == nil || info.TypeOf(literal) == types.Typ[types.Invalid]
	isNamesake := literal.Type != nil && strings.HasSuffix("."+types.ExprString(literal.Type), "."+name)
	if !isTarget(record) && !(isNamesake && isUnknown) {
		return
	}
	isSure := s.isBuilt && record != nil && len(literal.Elts) == record.NumFields()
	var keys []edit
	for i := 0; isSure && i < len(literal.Elts); i++ {
		at, key := offset(literal.Elts[i].Pos()), record.Field(i).Name()
		keys = append(keys, edit{at, at, key + ": "})
		isSure = key != "_"
	}
	if isSure {
		s.edits = append(s.edits, keys...)
	} else {
		report("note", literal, "a literal by position is not rewritten: give it keys")
	}
}

// The packages whose calls show the fields' order, and what follows from it.
var orderShownBy = map[string]string{
	"encoding/binary": "refusal", "encoding/asn1": "refusal",
	"encoding/json": "note", "encoding/xml": "note", "fmt": "note", "log": "note", "reflect": "note",
}

func calledPackage(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		switch qualifier := selector.X.(type) {
		case *ast.CallExpr: // json.NewEncoder(w).Encode(v)
			return calledPackage(qualifier)
		case *ast.Ident:
			if name, ok := info.Uses[qualifier].(*types.PkgName); ok {
				return name.Imported().Path()
			}
		}
	}
	return ""
}

func checkCall(call *ast.CallExpr) {
	if callee := info.Types[call.Fun]; callee.IsType() && len(call.Args) == 1 {
		argument := info.TypeOf(call.Args[0])
		from, to := structOf(argument), structOf(callee.Type)
		raw := types.Typ[types.UnsafePointer]
		if from != nil && to != nil && isTarget(from) != isTarget(to) {
			report("refusal", call, "a conversion between structs needs their fields in one order; copy them by name there")
		} else if isTarget(from) && callee.Type == raw || isTarget(to) && argument == raw {
			report("note", call, "an unsafe.Pointer may rely on the fields' order")
		}
		return
	}
	name := calledPackage(call)
	for _, argument := range call.Args {
		if kind := orderShownBy[name]; kind != "" && reachesTarget(info.TypeOf(argument), map[types.Type]bool{}) {
			report(kind, call, name+" takes the fields in their order; give it a struct of its own if that matters")
			return
		}
	}
}

func (s *source) checkUses(name string, order []place) {
	named := map[ast.Expr]bool{}
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CompositeLit:
			s.addKeys(node, name)
		case *ast.CallExpr:
			checkCall(node)
		case *ast.TypeSpec:
			named[node.Type] = !node.Assign.IsValid()
		case *ast.StructType:
			if record := structOf(info.TypeOf(node)); !named[node] && !isTarget(record) && hasFields(record, order) {
				report("note", node, "an unnamed struct with the same fields is no longer assignable to it")
			}
		}
		return true
	})
}

// The end of the comments that follow `from` on its line, before `limit`.
func (s *source) endOfRemarks(from, limit token.Pos) int {
	end := from
	for _, group := range s.syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() >= end && comment.End() <= limit && line(comment.Pos()) == line(end) {
				end = comment.End()
			}
		}
	}
	return offset(end)
}

// A field's text. Of several on a line, the first has the comments.
type fieldText struct {
	declaration                *ast.Field
	above, name, kind, remarks string
}

func (s *source) splitFields(list *ast.FieldList) (fields []fieldText, begin, end int) {
	begin = s.endOfRemarks(list.Opening+1, list.List[0].Pos())
	end = begin
	for i, field := range list.List {
		limit := list.Closing
		if i+1 < len(list.List) {
			limit = list.List[i+1].Pos()
		}
		above := strings.TrimPrefix(strings.TrimLeft(s.text[end:offset(field.Pos())], " \t;"), "\n")
		end = s.endOfRemarks(field.End(), limit)
		kind := s.text[offset(field.Type.Pos()):offset(field.End())]
		if field.Names == nil {
			fields = append(fields, fieldText{field, above, "", kind, s.text[offset(field.End()):end]})
		}
		remarks := s.text[offset(field.End()):end]
		for j, name := range field.Names {
			next := field.Type.Pos()
			if j+1 < len(field.Names) {
				next = field.Names[j+1].Pos()
			}
			if between := strings.Trim(s.text[offset(name.End()):offset(next)], ", \t\n"); between != "" {
				remarks = " " + between + remarks
			}
			fields = append(fields, fieldText{field, above, name.Name, " " + kind, remarks})
			above, remarks = "\t", ""
		}
	}
	return
}

func (s *source) reorder(list *ast.FieldList, order []place, endPadding int) {
	fields, begin, end := s.splitFields(list)
	var body strings.Builder
	pad := func(size int) {
		if size > 0 {
			fmt.Fprintf(&body, "\n\t_ [%d]byte // keeps threads apart", size)
		}
	}
	for i := 0; i < len(order); i++ {
		pad(order[i].padding)
		field := fields[order[i].number]
		for ; i+1 < len(order) && order[i+1].padding == 0; i++ {
			next := fields[order[i+1].number]
			if next.declaration != field.declaration || next.remarks != "" || next.above != "\t" {
				break
			}
			field.name += ", " + next.name
		}
		body.WriteString("\n" + field.above + field.name + field.kind + field.remarks)
	}
	pad(endPadding)
	text := "\n" + strings.TrimLeft(body.String(), "\n")
	if !strings.HasPrefix(strings.TrimLeft(s.text[end:], " \t;"), "\n") {
		text += "\n"
	}
	s.edits = append(s.edits, edit{begin, end, text})
}

// Applies the edits, and formats the file if it was formatted before.
func (s *source) edited() string {
	sort.SliceStable(s.edits, func(i, j int) bool { return s.edits[i].begin < s.edits[j].begin })
	var built strings.Builder
	at := 0
	for _, e := range s.edits {
		built.WriteString(s.text[at:e.begin] + e.text)
		at = e.end
	}
	text := built.String() + s.text[at:]
	if before, _ := format.Source([]byte(s.text)); string(before) == s.text {
		if after, err := format.Source([]byte(text)); err == nil {
			text = string(after)
		}
	}
	if s.text != s.stored {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// Lines outside the struct, which spans `first` to `last`, keep their count and so pair up.
func (s *source) emitEdits(first, last int) {
	before, after := strings.SplitAfter(s.stored, "\n"), strings.SplitAfter(s.edited(), "\n")
	grown, at := len(after)-len(before), 0
	for i, j := 0, 0; i < len(before); {
		taken, given := 1, 1
		if i+1 == first {
			taken = last - first + 1
			given = taken + grown
		}
		old, text := strings.Join(before[i:i+taken], ""), strings.Join(after[j:j+given], "")
		if old != text {
			emit("edit", s.path, at, at+len(old), text)
		}
		i, j, at = i+taken, j+given, at+len(old)
	}
}

func findDeclaration(isInPackage func(*source) bool, name string, order []place) (home *source, found *ast.StructType) {
	for _, s := range sources {
		ast.Inspect(s.syntax, func(node ast.Node) bool {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name && isInPackage(s) {
				record, ok := spec.Type.(*ast.StructType)
				if ok && hasFields(structOf(info.TypeOf(record)), order) {
					if found == nil {
						home, found = s, record
					} else if s.isBuilt {
						report("refusal", spec, "a second type has the same name and fields")
					}
				}
			}
			return true
		})
	}
	return
}

func patch(mainFolder, pkg, name string, endPadding int, order []place) error {
	root, module := findModule(mainFolder)
	if err := readModule(root, module); err != nil {
		return err
	}
	// Of two declarations, the type checker takes the first.
	sort.SliceStable(sources, func(i, j int) bool { return sources[i].isBuilt && !sources[j].isBuilt })
	for _, s := range sources {
		moduleImporter{}.Import(s.pkg)
	}
	home, record := findDeclaration(func(s *source) bool {
		return s.pkg == pkg || pkg == "main" && filepath.Dir(s.path) == mainFolder
	}, name, order)
	if home == nil {
		return fmt.Errorf("no struct under %s has its name and fields; if it is yours, build and record again", root)
	}
	target = structOf(info.TypeOf(record))
	for _, field := range record.Fields.List {
		if types.ExprString(field.Type) == "structs.HostLayout" {
			report("refusal", field, "its layout is the host's")
		}
	}
	home.reorder(record.Fields, order, endPadding)
	for _, s := range sources {
		s.checkUses(name, order)
		if s == home {
			s.emitEdits(line(record.Pos()), line(record.End()))
		} else if s.edits != nil {
			s.emitEdits(1, 1)
		}
	}
	return nil
}

// Inlining brings other packages' files among those of the main one.
func findMainFolder(files []string) string {
	for _, file := range files {
		syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
		if err == nil && syntax.Name.Name == "main" {
			folder, _ := filepath.Abs(filepath.Dir(file))
			return folder
		}
	}
	folder, _ := os.Getwd() // -trimpath leaves no real paths
	return folder
}

func main() {
	var order []place
	for _, word := range os.Args[4:] {
		parts := strings.Split(word, ":")
		number, _ := strconv.Atoi(parts[1])
		padding, _ := strconv.Atoi(parts[2])
		order = append(order, place{parts[0], number, padding})
	}
	dot, last := strings.LastIndex(os.Args[2], "."), len(order)-1
	pkg, name := strings.ReplaceAll(os.Args[2][:dot], "%2e", "."), os.Args[2][dot+1:]
	err := patch(findMainFolder(strings.Split(os.Args[3], "\n")), pkg, name, order[last].padding, order[:last])
	if err == nil {
		err = os.WriteFile(os.Args[1], result.Bytes(), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
