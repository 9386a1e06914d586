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

type packedAsset struct {
	packed
	policy string
}

// assets compresses each when it is first asked for.
var assets = func() map[string]func() packedAsset {
	byURL := map[string]func() packedAsset{}
	add := func(url string, get func() static.Asset, level int) {
		byURL[url] = sync.OnceValue(func() packedAsset {
			asset := get()
			return packedAsset{pack(asset.MediaType, []byte(asset.Text), level), asset.Policy}
		})
	}
	for _, asset := range static.All {
		add(asset.URL, func() static.Asset { return asset }, gzip.BestCompression)
	}
	for url, get := range static.OnDemand {
		add(url, get, gzip.DefaultCompression)
	}
	return byURL
}()

func sendAsset(c echo.Context) error {
	get, found := assets[c.Request().URL.Path]
	if !found {
		return echo.ErrNotFound
	}
	asset, header := get(), c.Response().Header()
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	if asset.policy != "" {
		header.Set("Content-Security-Policy", asset.policy)
	}
	return asset.send(c)
}
