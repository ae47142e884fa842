package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/piighost/piighost/locate"
	"github.com/piighost/piighost/presets"
)

// prints runs a command line in folder, with a key set, and compares its stdout.
func prints(t *testing.T, folder, line, want string) {
	t.Helper()
	var stderr strings.Builder
	command := shell(folder, "export PIIGHOST_KEY=$(piighost vault keygen)\n"+line)
	command.Stderr = &stderr
	if out, _ := command.Output(); string(out) != want {
		t.Errorf("got %q, want %q; stderr: %s", out, want, &stderr)
	}
}

func TestKillLeavesNoPartOfAFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has files without a name")
	}
	// Once a write of more than a pipe holds has returned, the output is open.
	prints(t, t.TempDir(), `echo ada@example.com | piighost redact --vault v.db > masked; mkfifo in
		piighost restore --vault v.db --out out.txt in & exec 3> in
		yes '<EMAIL_1>' | head -n 900000 >&3; kill -9 $!; wait $!; ls -A | grep -v v.db`, "in\nmasked\n")
}

func TestDraftsOfAKilledRunAreRemovedAndNotMirrored(t *testing.T) {
	prints(t, t.TempDir(), `mkdir raw; echo ada@example.com > raw/a; echo {} > raw/.piighost-baseline.json; mkfifo in
		piighost redact --out clean raw in & exec 3> in
		piighost redact --out clean raw; ls -A clean | grep -c piighost-
		kill -9 $!; wait $!; echo bob@example.com | tee $(ls -d clean/.piighost-[A-Z2-7]*/ | head -n 1)part > /dev/null
		piighost locate clean | wc -l; piighost redact clean | grep -c EMAIL; piighost redact --out clean raw; ls -A clean`, "2\n1\n1\n.piighost-baseline.json\na\n")
}

func TestAFullDiskLosesNothing(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "raw/big.log"), strings.Repeat("to ada@example.com\n", 100_000))
	prints(t, folder, `cp -r raw copy; piighost redact --vault v.db --out masked raw; ulimit -f 500
		piighost redact --in-place --vault v.db raw; echo $?; diff -r raw copy
		piighost redact --out clean raw; echo $?
		piighost restore --vault v.db --out back masked; echo $?; find clean back -mindepth 1`, "2\n2\n2\n")
}

func TestFilesThatCantBeReadOrWrittenFailAlone(t *testing.T) {
	// Root may do anything, unless it gives that up.
	prints(t, t.TempDir(), `[ $(id -u) = 0 ] && plain='setpriv --bounding-set=-dac_override,-dac_read_search'
		mkdir -p raw/fixed; echo ada@example.com | tee raw/{fixed/a,locked,z} > /dev/null; chmod 0 raw/locked; chmod 555 raw/fixed
		for run in 1 2; do $plain piighost redact --out clean raw 2>&1 | grep error:; done
		$plain piighost redact --in-place --no-vault raw 2>&1 | grep -c error:; cat raw/fixed/a raw/z clean/fixed/a; chmod -R u+w .`,
		strings.Repeat("piighost: error: raw/locked: permission denied\n", 2)+"2\nada@example.com\n<EMAIL_1>\n<EMAIL_1>\n")
}

func TestTimeoutEndsAStalledRun(t *testing.T) {
	prints(t, t.TempDir(), `echo ada@example.com | piighost redact --vault v.db; mkfifo stalled; exec 3<> stalled
		piighost restore --vault v.db --timeout 100ms < stalled; echo $?
		for command in redact locate; do yes ada@example.com | piighost $command --timeout 300ms > stalled; echo $?; done`, "<EMAIL_1>\n2\n2\n2\n")
}

func TestALongSecretIsLocatedWhole(t *testing.T) {
	for _, size := range []int{262_000, 270_000, 300_000, 1_500_000} {
		folder, secret := t.TempDir(), strings.Repeat("k3V9x2m8q4", size/10)
		text := "x\npassword=" + secret + " ada@example.com\n"
		writeFile(t, filepath.Join(folder, "in.log"), text)
		out, _ := shell(folder, "piighost locate --preset secrets --show-values in.log").Output()
		var f struct {
			locate.Finding
			Value string
		}
		if err := json.Unmarshal(out, &f); err != nil || text[f.Start:f.End] != secret || f.Value != secret {
			t.Errorf("%d bytes: the command found %d to %d, %v", size, f.Start, f.End, err)
		}
		spans, err := pipelineOf(t, presets.Config{Extends: "secrets"}).Locator.Find(t.Context(), []byte(text))
		if err != nil || len(spans) != 1 || text[spans[0].Start:spans[0].End] != secret {
			t.Errorf("%d bytes: Find found %v, %v", size, spans, err)
		}
	}
}

func TestADetectorSeesNoRepeatOfASecret(t *testing.T) {
	folder := t.TempDir()
	filler := strings.Repeat("nothing to see here\n", 15_000)
	writeFile(t, filepath.Join(folder, "raw/a.log"), "tried zq81hunter\n"+filler)
	writeFile(t, filepath.Join(folder, "raw/b.log"), fmt.Sprint("zq81hunter\n", filler, "password=zq81hunter\n", filler, "zq81hunter\n"))
	writeFile(t, filepath.Join(folder, "c.toml"), `extends = "rules"
		lane = [{ kind = "exec", command = ["bash", "-c", '''while head -n 1 | tee -a seen | grep . > /dev/null; do echo '{"entities":[]}'; done'''] }]`)
	prints(t, folder, `piighost redact --config c.toml raw | grep -c SECRET; grep -c zq81hunter seen; grep -c 'tried \*' seen`, "4\n0\n1\n")
}

func TestADetectorsChildrenAreStopped(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "c.toml"), `lane = [{ kind = "exec", command = ["sh", "-c", "sleep 900 > held & wait"], wait = "500ms" }]`)
	// The pipe ends only when the child is gone.
	prints(t, folder, `mkfifo held; echo text | piighost redact --config c.toml & timeout 60 cat held; echo $?; wait $!; echo $?`, "0\n2\n")
}
