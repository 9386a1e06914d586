package prices

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/price"
)

const piFolder = "package/dist/providers/data"

// searchPrices stands in for what pi-ai does not list.
var searchPrices = map[string]float64{"anthropic": 10, "openai": 10}

func fetchPi(ctx context.Context, source string) (catalogue, error) {
	data, err := fetch(ctx, source)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("{")) {
		archive := gjson.GetBytes(data, "dist.tarball").Str
		if !isURL(archive) {
			return nil, errors.New("it is not the record of an npm package")
		}
		if data, err = fetch(ctx, archive); err != nil {
			return nil, err
		}
	}
	found, err := readPiArchive(data)
	if err != nil {
		return nil, fmt.Errorf("it is not the package pi-ai: %w", err)
	}
	return found, nil
}

func readPiArchive(data []byte) (catalogue, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	found, files := catalogue{}, tar.NewReader(io.LimitReader(unpacked, 4*maxDownload))
	for {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF) && len(found) > 0:
			return found, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it holds no prices")
		case err != nil:
			return nil, err
		case path.Dir(header.Name) != piFolder:
			continue
		}
		content, err := io.ReadAll(files)
		if err != nil {
			return nil, err
		}
		provider := strings.TrimSuffix(path.Base(header.Name), ".json")
		if listings := piListings(provider, gjson.ParseBytes(content)); len(listings) > 0 {
			found[provider] = listings
		}
	}
}

func piListings(provider string, byAPI gjson.Result) (listings []listing) {
	for _, models := range byAPI.ForEach {
		for _, model := range models.ForEach {
			cost := model.Get("cost")
			if !cost.IsObject() || cmp.Or(model.Get("type").Str, "chat") != "chat" {
				continue
			}
			rows := []price.Row{{Rate: piRate(provider, cost)}}
			for _, tier := range cost.Get("tiers").Array() {
				rows = addRow(rows, price.Row{Rate: piRate(provider, tier), Above: stepFor(tier.Get("inputTokensAbove").Int())})
			}
			listings = append(listings, listing{[]string{model.Get("id").Str}, rows})
		}
	}
	return listings
}

// piRate reads a zero for a cache as no price of its own.
func piRate(provider string, cost gjson.Result) price.Rate {
	return price.Rate{
		Input: cost.Get("input").Num, Output: cost.Get("output").Num, CacheRead: cmp.Or(cost.Get("cacheRead").Num, price.Unstated),
		CacheWrite: cmp.Or(cost.Get("cacheWrite").Num, price.Unstated), CacheWriteHour: price.Unstated, Search: searchPrices[provider],
	}
}
