// The packages that the image keeps compiled, with all that they import. Others are compiled on first use.
package warm

import (
	_ "archive/tar"
	_ "archive/zip"
	_ "container/heap"
	_ "container/list"
	_ "database/sql"
	_ "embed"
	_ "encoding/csv"
	_ "encoding/json"
	_ "encoding/xml"
	_ "html/template"
	_ "io/ioutil"
	_ "log/slog"
	_ "math/rand/v2"
	_ "net/http/httptest"
	_ "os/exec"
	_ "regexp"
	"testing"
	_ "testing/fstest"
	_ "testing/iotest"
	_ "testing/quick"
	_ "text/tabwriter"
)

func TestWarm(t *testing.T) {}
