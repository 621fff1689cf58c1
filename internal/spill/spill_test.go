package spill

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestEachIsAStableSortWhateverTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pairs := [][2]string{{"", "first"}, {"", ""}, {"", "last"}, {"big", strings.Repeat("x", 100_000)}}
	for i := range 3000 {
		start := []string{"", "http://example.com/", strings.Repeat("long", 130)}[i%7%3]
		end := strings.Repeat("\x00", random.IntN(2)*random.IntN(10))
		pairs = append(pairs, [2]string{start + strconv.Itoa(random.IntN(20)) + end, strconv.Itoa(i)})
	}
	want := slices.Clone(pairs)
	slices.SortStableFunc(want, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })

	for _, budget := range []int{0, 1000, 50_000, 1 << 20} {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		s := New(budget)
		for _, p := range pairs {
			if err := s.Add([]byte(p[0]), []byte(p[1])); err != nil {
				t.Fatal(err)
			}
		}
		if spilled := s.file != nil; spilled != (budget < 1<<20) {
			t.Errorf("budget %d: spilled is %v", budget, spilled)
		}
		var got [][2]string
		err := s.Each(func(key, value []byte) error {
			got = append(got, [2]string{string(key), string(value)})
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("budget %d: %d pairs, not in order, or %v", budget, len(got), err)
		}
		stop := errors.New("stop")
		if err := s.Each(func(_, _ []byte) error { return stop }); !errors.Is(err, stop) {
			t.Errorf("budget %d: got %v from a visit that fails", budget, err)
		}
		err = errors.Join(s.Reset(), s.Each(func(_, _ []byte) error { return stop }), s.Close(), s.Close())
		if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("budget %d: Reset and Close gave %v and left %v", budget, err, left)
		}
	}
}

func TestAFailureToSpillLasts(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	s := New(1)
	defer s.Close()
	if err := s.Add([]byte("a"), nil); err != nil {
		t.Fatal(err)
	}
	if err := s.Add([]byte("b"), nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Add gave %v", err)
	}
	if err := s.Each(func(_, _ []byte) error { return nil }); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Each gave %v", err)
	}
}
