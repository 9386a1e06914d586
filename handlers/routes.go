package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// access says who may use a route. A route is the owner's unless it says otherwise.
type access int

const (
	owner access = iota
	public
	publisher
	// These are only on a server with sign-in. A visitor is anyone's browser, and an applicant anyone's turnfold login.
	teamMember
	visitor
	applicant
)

// forReaders says whether the port that serves only links has such routes.
func (a access) forReaders() bool { return a == public || a == teamMember || a == visitor }

type route struct {
	method, path string
	handle       echo.HandlerFunc
	access       access
}

type sessionPart struct {
	path  string
	serve part
}

// sessionParts are served alike under a session, a preview and a share.
var sessionParts = []sessionPart{
	{"", showSession},
	{"/turns", showTurns},
	{"/turns/:turn/rows", showRows},
	{"/turns/:turn/folds/:fold", showFold},
	{"/turns/:turn/steps/:step", showStep},
	{"/turns/:turn/steps/:step/raw", sendRaw},
	{"/turns/:turn/steps/:step/images/:image", sendImage},
	{"/outline", showOutline},
	{"/turn", goToTurn},
	{"/call", goToCall},
	{"/start", goToStart},
	{"/event", goToEvent},
	{"/live", showUpdate},
	{"/summary", showSummary},
	{"/summary/live", showSummaryUpdate},
	{"/summary/turns", showSummaryTurns},
	{"/summary/rows", showSummaryRows},
	{"/summary/runs", showRuns},
	{"/pull-request", sendPullRequest},
	{"/context", sendContext},
	{"/files", showFiles},
	{"/files/live", showFilesUpdate},
	{"/files/more", showMoreFiles},
	{"/files/tree", showFileTree},
	{"/file", showFile},
	{"/file/edits", showEdits},
	{"/patch", sendPatch},
	{"/subagents", showSubagents},
	{"/export", sendExport},
}

func (s *Server) routes() []route {
	const get, post = http.MethodGet, http.MethodPost
	routes := []route{
		{get, "/", s.showList, owner},
		{get, "/recent", s.showRecent, owner},
		{get, "/changes", s.awaitChange, owner},
		{get, "/menus", s.showMenus, owner},
		{get, "/suggestions", s.sendSuggestions, owner},
		{get, "/search", s.showSearch, owner},
		{get, "/why", s.showWhy, owner},
		{get, "/usage", s.showUsage, owner},
		{get, "/sources", s.showSources, owner},
		{get, "/skipped", s.showSkipped, owner},
		{post, "/skipped/dismiss", s.dismissSkipNotice, owner},
		{get, "/needs", s.sendNeeds, owner},
		{get, "/icon.svg", sendCountIcon, owner},
		{post, "/dismiss", s.dismiss, owner},
		{post, "/demo", s.showDemo, owner},
		{get, "/demo", s.showDemo, owner},
		{get, "/demo/", s.showDemo, owner},
		{post, "/import", s.importFile, owner},

		{post, "/sessions/:id/star", s.star, owner},
		{post, "/sessions/:id/seen", s.markRead, owner},
		{post, "/sessions/:id/name", s.rename, owner},
		{post, "/sessions/:id/restore", s.restore, owner},
		{get, "/sessions/:id/forget", s.inSession(showForget), owner},
		{post, "/sessions/:id/forget", s.forget, owner},
		{get, "/sessions/:id/share", s.showShareForm, owner},
		{post, "/sessions/:id/share", s.showShareForm, owner},
		// A refusal shows the form at this address, where it can then be reloaded.
		{get, "/sessions/:id/share/confirm", s.showShareForm, owner},
		{post, "/sessions/:id/share/confirm", s.confirmShare, owner},

		{get, "/shares", s.showLinks, owner},
		{post, "/shares/extend", s.extendLink, owner},
		{post, "/shares/revoke", s.revokeLink, owner},
		{post, "/shares/drop", s.dropLink, owner},
		{post, "/shares/resume", s.resumeLinks, owner},
		{post, "/shares/network", s.setNetwork, owner},
		{post, "/shares/words", s.setStandingWords, owner},
		{post, "/members/remove", s.removeMember, owner},
		{post, "/members/restore", s.restoreMember, owner},
		{post, "/publishers", s.addPublisher, owner},
		{post, "/publishers/withdraw", s.withdrawPublisher, owner},

		{get, "/api/shares", s.greetPublisher, publisher},
		{post, "/api/shares", s.receiveSnapshot, publisher},
		{get, "/api/shares/:token", s.describeUpload, publisher},
		{http.MethodPut, "/api/shares/:token", s.receiveSnapshot, publisher},
		{http.MethodPatch, "/api/shares/:token", s.extendUpload, publisher},
		{http.MethodDelete, "/api/shares/:token", s.revokeUpload, publisher},

		{get, "/api/login", s.describeLogin, applicant},
		{post, "/api/login", s.redeemLogin, applicant},
		{http.MethodDelete, "/api/login", s.endLogin, publisher},

		{get, "/team/sign-in", s.startSignIn, visitor},
		{get, CallbackPath, s.finishSignIn, visitor},
		{get, "/team", s.inLibrary("Team library", "/", listLibrary), teamMember},
		{get, "/team/", s.inLibrary("Team library", "/", listLibrary), teamMember},
		{get, "/team/search", s.inLibrary("Search", "/search", searchLibrary), teamMember},
		{get, "/team/suggestions", s.suggestInLibrary, teamMember},
		{get, "/team/login", s.showLogin, teamMember},
		{post, "/team/login", s.showLogin, teamMember},
		{post, "/team/sign-out", s.signOut, teamMember},

		// A link asks for a member or a password itself, in admit.
		{post, "/s/:token/unlock", s.unlock, public},
		{get, "/static/*", sendAsset, public},
		{get, "/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }, public},
	}
	for _, p := range sessionParts {
		handle := s.inSession(p.serve)
		if p.path == "" {
			handle = s.openingUnread(handle)
		}
		routes = append(routes, route{get, "/sessions/:id" + p.path, handle, owner})
	}
	// "/s/:token" also answers to the token with ".md" after it.
	for _, p := range append([]sessionPart{{"/find", findInLink}}, sessionParts...) {
		for _, subagent := range []string{"", "/agents/:agent"} {
			routes = append(routes,
				route{get, "/previews/:preview" + subagent + p.path, s.inPreview(p.serve), owner},
				route{get, "/s/:token" + subagent + p.path, s.inShare(p.serve), public})
		}
	}
	return routes
}
