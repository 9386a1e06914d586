// Package bucket keeps a page in an S3-compatible bucket, behind a signed address.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Longest is how long a signature can hold.
const Longest = 7 * 24 * time.Hour

const patience = 30 * time.Second

// Object is where a page is. It is kept with the link, since deleting the same name on another server would seem to succeed.
type Object struct {
	Bucket, Key, Region string
	// Endpoint is "" for Amazon's, and Profile for whatever credentials are at hand.
	Endpoint, Profile string
}

// Create stores a new page, unless the bucket would serve it to anyone.
func (c *Client) Create(ctx context.Context, page *io.SectionReader) error {
	// The bucket is tried with a page that holds nothing.
	blank := io.NewSectionReader(strings.NewReader("\n"), 0, 1)
	err := c.put(ctx, blank)
	if answer, answered := errors.AsType[*smithyhttp.ResponseError](err); answered && answer.Response.Response != nil {
		if region := answer.Response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != c.Region {
			c.Region = region
			err = c.put(ctx, blank)
		}
	}
	if err != nil {
		return c.explain(err)
	}
	if err = c.checkPrivate(ctx); err == nil {
		err = c.Replace(ctx, page)
	}
	if err != nil {
		return errors.Join(err, c.Delete(context.WithoutCancel(ctx)))
	}
	return nil
}

func (c *Client) checkPrivate(ctx context.Context) error {
	signed, err := c.Sign(ctx, time.Minute)
	if err != nil {
		return err
	}
	if err := Try(ctx, signed); err != nil {
		return err
	}
	if unsigned, _, _ := strings.Cut(signed, "?"); Try(ctx, unsigned) == nil {
		return fmt.Errorf("the bucket %s lets anyone read its files, so a link would not expire; use a private one", c.Bucket)
	}
	return nil
}

// Replace writes the page over the earlier one.
func (c *Client) Replace(ctx context.Context, page *io.SectionReader) error {
	return c.explain(c.put(ctx, page))
}

func (c *Client) put(ctx context.Context, page *io.SectionReader) error {
	ctx, cancel := context.WithTimeout(ctx, patience+time.Duration(page.Size()>>17)*time.Second)
	defer cancel()
	_, err := c.s3.PutObject(ctx, &s3.PutObjectInput{
		Bucket: &c.Bucket, Key: &c.Key, Body: io.NewSectionReader(page, 0, page.Size()),
		ContentType: new("text/html; charset=utf-8"), CacheControl: new("no-store"),
	}, c.there)
	return err
}

// Sign returns an address that opens the page for that long.
func (c *Client) Sign(ctx context.Context, lifetime time.Duration) (string, error) {
	request, err := s3.NewPresignClient(c.s3).PresignGetObject(ctx, &s3.GetObjectInput{Bucket: &c.Bucket, Key: &c.Key},
		s3.WithPresignExpires(max(lifetime.Round(time.Second), time.Second)), s3.WithPresignClientFromClientOptions(c.there))
	if err != nil {
		return "", c.explain(err)
	}
	return request.URL, nil
}

// Delete deletes the page, and the versions that the bucket kept of it, where the credentials may.
func (c *Client) Delete(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	deleted, err := c.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &c.Bucket, Key: &c.Key}, c.there)
	if refusal, refused := errors.AsType[smithy.APIError](err); refused && refusal.ErrorCode() == "NoSuchBucket" {
		return nil
	}
	if err != nil || deleted.VersionId == nil {
		return c.explain(err)
	}
	// No link leads to a version, so the link is dead whatever comes of this.
	if kept, err := c.s3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &c.Bucket, Prefix: &c.Key}, c.there); err == nil {
		for _, version := range kept.Versions {
			_, _ = c.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &c.Bucket, Key: &c.Key, VersionId: version.VersionId}, c.there)
		}
	}
	return nil
}
