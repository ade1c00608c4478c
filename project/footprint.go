package project

import (
	"context"
	"slices"

	"headwater/lineage"
	"headwater/project/internal/manifest"
)

// Footprint says where a scan finds its input, apart from the schemas, the
// catalog and the profile. All paths are absolute.
type Footprint struct {
	// Project is the folder of the dbt project. It is empty if there is none.
	Project string
	// Name is the project's, and Profile that of its profile.
	Name, Profile string
	// Packages is the folder that the project's packages are installed in.
	Packages string
	// Paths are the files and folders that the project's settings point at,
	// whether or not they exist. Without a project they are those that were named.
	Paths []string
	// Extensions are those of the files that are read under a folder, in lower case.
	Extensions []string
	// Projects names the other dbt projects that it depends on.
	Projects []string

	// policies are those of its headwater.yml.
	policies []lineage.Policy
}

// Survey finds a scan's footprint, at a small part of the cost of the scan.
func Survey(ctx context.Context, options Options) (*Footprint, error) {
	s, in, err := openScan(options)
	if err != nil {
		return nil, err
	}
	if in.root == "" || !isProject(s.Files, in.root) {
		return &Footprint{Paths: in.named, Extensions: s.extensions(), policies: s.Config.PlainPolicies()}, nil
	}
	found, err := manifest.Survey(ctx, s.manifestOptions(in))
	return &Footprint{
		Project: in.root, Name: found.Name, Profile: found.Profile, Packages: found.Packages,
		Paths: found.Paths, Projects: found.Projects, Extensions: slices.Clone(looseExtensions), policies: s.Config.PlainPolicies(),
	}, err
}
