package views

import "strings"

// treeNode is a file, or a folder with what is in it. Folders that hold only one other share a node.
type treeNode struct {
	name, path string
	file       *ChangedFile
	children   []treeNode
}

// fileTree arranges files that are in the order of their paths, which all start with prefix.
func fileTree(files []*ChangedFile, prefix string) []treeNode {
	var nodes []treeNode
	for len(files) > 0 {
		first, count := files[0], 1
		if name, _, inFolder := strings.Cut(first.Path[len(prefix):], "/"); inFolder {
			folder := prefix + name + "/"
			for count < len(files) && strings.HasPrefix(files[count].Path, folder) {
				count++
			}
			node := treeNode{name: name + "/", path: folder, children: fileTree(files[:count], folder)}
			if only := node.children[0]; len(node.children) == 1 && only.file == nil {
				only.name = node.name + only.name
				node = only
			}
			nodes = append(nodes, node)
		} else {
			nodes = append(nodes, treeNode{name: name, path: first.Path, file: first})
		}
		files = files[count:]
	}
	return nodes
}
