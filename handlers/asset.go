package handlers

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"

	"turnfold/static"
)

// packed is a response that is compressed once and sent many times.
type packed struct {
	mediaType string
	gzipped   []byte
}

func pack(mediaType string, body []byte, level int) packed {
	var buffer bytes.Buffer
	// Writing to memory cannot fail.
	writer, _ := gzip.NewWriterLevel(&buffer, level)
	_, _ = writer.Write(body)
	_ = writer.Close()
	return packed{mediaType, buffer.Bytes()}
}

func (p packed) send(c echo.Context) error {
	if strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") {
		c.Response().Header().Set("Content-Encoding", "gzip")
		return c.Blob(http.StatusOK, p.mediaType, p.gzipped)
	}
	reader, err := gzip.NewReader(bytes.NewReader(p.gzipped))
	if err != nil {
		return err
	}
	return c.Stream(http.StatusOK, p.mediaType, io.Reader(reader))
}

var assets = sync.OnceValue(func() map[string]packed {
	byURL := map[string]packed{}
	for _, asset := range static.All {
		byURL[asset.URL] = pack(asset.MediaType, []byte(asset.Text), gzip.BestCompression)
	}
	return byURL
})

func sendAsset(c echo.Context) error {
	asset, found := assets()[c.Request().URL.Path]
	if !found {
		return echo.ErrNotFound
	}
	c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	return asset.send(c)
}
